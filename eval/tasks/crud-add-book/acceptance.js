export default async function ({ api }) {
  const body = { title: ' Persuasion ', author: 'Jane Austen ', year: 1817 }
  for (const fault of [{ title: '  ' }, { author: undefined }, { year: 1449 }, { year: 2101 }, { year: 1900.5 }]) {
    await api('POST /api/books', { body: { ...body, ...fault }, status: 400 })
  }
  await api('POST /api/books', { status: 400 })
  const json = { id: 8, title: 'Persuasion', author: 'Jane Austen', year: 1817, series: null }
  await api('POST /api/books', { body, status: 201, json })
  await api('GET /api/books/8', { json })
  await api('POST /api/books', { body: { ...body, title: 'EMMA', author: 'jane austen' }, status: 409 })
  await api('POST /api/books', { body: { title: 'Emma', author: 'Kaoru Mori', year: 2100 }, status: 201, json: { id: 9 } })
}
