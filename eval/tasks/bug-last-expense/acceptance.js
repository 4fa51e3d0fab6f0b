export default async function ({ errors, assert, visit, button, shows, lacks }) {
  await visit('/')
  await shows('Largest: Groceries')
  for (const note of ['Groceries', 'Train', 'Lamp', 'Coffee']) await button(`Delete ${note}`).click()
  await shows('Spent $0.00 of $200.00')
  await lacks('Largest')
  await visit('/')
  await shows('Spent $0.00 of $200.00')
  assert.deepEqual(errors, [])
}
