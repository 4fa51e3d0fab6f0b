export default async function ({ assert, until, visit, button, shows, lacks, texts }) {
  const notes = () => texts('tbody td:first-child')
  await visit('/')
  assert.equal(await button('Undo').count(), 0)
  await button('Delete Groceries').click()
  await button('Delete Lamp').click()
  await shows('Deleted Lamp')
  await button('Undo').click()
  await until(notes, ['Train', 'Lamp', 'Coffee'])
  await lacks('Deleted')
  assert.equal(await button('Undo').count(), 0)
  await visit('/')
  await until(notes, ['Train', 'Lamp', 'Coffee'])
}
