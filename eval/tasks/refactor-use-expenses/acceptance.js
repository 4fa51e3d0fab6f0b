export default async function ({ page, assert, until, visit, button, shows, texts, source }) {
  await visit('/')
  await page.evaluate(() => useExpenses().add({ note: 'Tea', category: 'Food', cents: 300 }))
  await shows('Spent $103.00')
  await button('Delete Train').click()
  await until(() => page.evaluate(() => useExpenses().total.value), 7800)
  await page.evaluate(() => useExpenses().remove(1))
  await visit('/')
  await until(() => texts('tbody td:first-child'), ['Lamp', 'Coffee', 'Tea'])
  assert.equal(await page.evaluate(() => useExpenses().expenses.value.length), 3)
  assert.doesNotMatch(source('src/App.vue'), /\/storage['"]/)
}
