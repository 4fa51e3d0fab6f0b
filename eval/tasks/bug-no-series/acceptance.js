export default async function ({ errors, assert, until, api, visit, shows, texts }) {
  await api('GET /books/7')
  await visit('/books/7')
  await until(() => texts('dt'), ['Author', 'Published'])
  await shows('Jane Austen')
  await visit('/books/5')
  await shows('Discworld, book 4')
  assert.deepEqual(errors, [])
}
