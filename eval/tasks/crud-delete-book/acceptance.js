export default async function ({ api }) {
  await api('DELETE /api/books/3', { status: 409 })
  await api('DELETE /api/loans/1', { status: 204 })
  await api('DELETE /api/books/3', { status: 204 })
  for (const path of ['books/3', 'books/abc', 'loans/1', 'loans/abc']) await api(`DELETE /api/${path}`, { status: 404 })
  await api('GET /api/loans', { json: [{ id: 2 }, { id: 3 }] })
  await api('GET /api/books', { json: [1, 2, 4, 5, 6, 7].map((id) => ({ id })) })
}
