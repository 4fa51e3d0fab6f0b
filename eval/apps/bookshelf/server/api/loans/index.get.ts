export default defineEventHandler((event) => {
  const { before } = getQuery(event)
  const limit = before === undefined ? undefined : new Date(String(before)).toISOString().slice(0, 10)
  return loans
    .filter(({ dueOn }) => !limit || dueOn < limit)
    .map((loan) => ({ ...loan, title: books.find(({ id }) => id === loan.bookId)?.title ?? '' }))
})
