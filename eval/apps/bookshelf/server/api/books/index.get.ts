export default defineEventHandler((event) => {
  const pattern = new RegExp(String(getQuery(event).q ?? ''), 'i')
  return books.filter(({ title, author }) => pattern.test(title) || pattern.test(author))
})
