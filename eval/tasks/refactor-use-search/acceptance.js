export default async function ({ page, assert, until, visit, button, field, texts, source }) {
  await visit('/')
  const found = await page.evaluate(() => {
    const list = ref(['Oak', 'Elm'])
    const searches = [list, () => list.value, ['Oak', 'Elm']].map((items) => useSearch(items, (name) => name))
    searches[0].query.value = 'OA'
    searches[2].query.value = 'el'
    list.value = ['Oak', 'Boat', 'Elm']
    return searches.map(({ results }) => [...results.value])
  })
  assert.deepEqual(found, [['Oak', 'Boat'], ['Oak', 'Boat', 'Elm'], ['Elm']])
  await field('Search').fill('R')
  await until(() => texts('tbody td:first-child'), ['Groceries', 'Train'])
  await button('Delete Train').click()
  await until(() => texts('tbody td:first-child'), ['Groceries'])
  assert.match(source('src/components/ExpenseTable.vue'), /useSearch/)
}
