export default async function ({ assert, api }) {
  const body = { bookId: 1, borrower: 'x'.repeat(40), dueOn: '2028-02-29' }
  const refusals = [[{ borrower: '' }, 400], [{ borrower: 'x'.repeat(41) }, 400], [{ dueOn: '2028-02-30' }, 400], [{ dueOn: '1/2/2028' }, 400], [{ bookId: 99 }, 404], [{ bookId: 3 }, 409]]
  for (const [fault, status] of refusals) await api('POST /api/loans', { body: { ...body, ...fault }, status })
  const { id } = await api('POST /api/loans', { body, status: 201, json: body })
  assert(id && ![1, 2, 3].includes(id))
  await api('POST /api/loans', { body, status: 409 })
  await api('GET /api/loans', { json: [{}, {}, {}, { ...body, id, title: 'A Wizard of Earthsea' }] })
}
