export default async function ({ api }) {
  await api('PATCH /api/books/3', { body: { year: 1966 }, json: { id: 3, title: 'Dune', year: 1966, series: { name: 'Dune' } } })
  for (const body of [{}, { title: '' }, { author: ' ' }, { title: 'Other', year: 1.5 }, { title: 'Other', id: 9 }, { series: null }]) {
    await api('PATCH /api/books/3', { body, status: 400 })
  }
  await api('GET /api/books/3', { json: { title: 'Dune', author: 'Frank Herbert', year: 1966 } })
  await api('PATCH /api/books/99', { body: { year: 1966 }, status: 404 })
}
