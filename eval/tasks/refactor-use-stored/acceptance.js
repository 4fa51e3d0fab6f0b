export default async function ({ page, assert, until, visit, field, shows, source }) {
  await visit('/')
  await shows('of $200.00')
  await page.evaluate(() => Object.assign(localStorage, { 'pocket:budget': '0', 'pocket:category': 'Travel', 'code': '12' }))
  await visit('/')
  await shows('of $0.00')
  assert.equal(await field('Category').inputValue(), 'Travel')
  assert.deepEqual(await page.evaluate(() => [useStored('code', 1).value, useStored('code', '').value, useStored('none', 7).value]), [12, '12', 7])
  await field('Category').selectOption('Home')
  await field('Budget').fill('350')
  await until(() => page.evaluate(() => [localStorage['pocket:category'], localStorage['pocket:budget']]), ['Home', '350'])
  for (const name of ['ExpenseForm', 'SpendingSummary']) assert.doesNotMatch(source(`src/components/${name}.vue`), /localStorage\./)
}
