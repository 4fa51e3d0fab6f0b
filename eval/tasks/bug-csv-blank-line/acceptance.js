export default async function ({ errors, assert, until, visit, button, field, shows, texts }) {
  await visit('/')
  await button('Paste CSV').click()
  await field('CSV').fill('\nTea, Food, 3\n   \nBus, Travel, 2.50\n')
  await button('Import').click()
  await until(() => texts('tbody td:first-child'), ['Groceries', 'Train', 'Lamp', 'Coffee', 'Tea', 'Bus'])
  await shows('Spent $105.50')
  assert.deepEqual(errors, [])
}
