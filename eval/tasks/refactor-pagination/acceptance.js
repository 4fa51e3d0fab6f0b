export default async function ({ assert, until, visit, button, field, shows, texts, source }) {
  await visit('/probe')
  await shows('1/3 [ab]')
  for (const [name, state] of [['Last', '3/3 [e]'], ['Shrink', '2/2 [e]'], ['Shrink', '1/1 [e]'], ['Shrink', '1/1 []']]) {
    await button(name).click()
    await shows(state)
  }
  await visit('/')
  await button('Next').click()
  await until(() => texts('tbody a'), ['A Tour of C++', 'Emma'])
  await field('Search').fill('dune')
  await shows('Page 1 of 1')
  assert.match(source('pages/index.vue'), /usePagination/)
}
