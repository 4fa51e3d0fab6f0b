export default async function ({ api }) {
  for (const before of ['tomorrow', '2027-13-01', '2027-02-30', '2027']) await api(`GET /api/loans?before=${before}`, { status: 400 })
  await api('GET /api/loans?before=2027-02-01', { json: [{ id: 3, title: 'The Tombs of Atuan' }] })
  await api('GET /api/loans', { json: [{ id: 1 }, { id: 2 }, { id: 3 }] })
}
