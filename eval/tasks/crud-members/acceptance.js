export default async function ({ assert, api, login }) {
  const url = '/api/orgs/acme/members'
  const body = { email: 'Admin@Globex.example', role: 'viewer' }
  await login('editor')
  await api(`POST ${url}`, { body, status: 403 })
  await api(`DELETE ${url}/3`, { status: 403 })
  await login('admin')
  await api(`DELETE ${url}/4`, { status: 404 })
  for (const [fault, status] of [[{ role: 'owner' }, 400], [{ email: 'nope' }, 400], [{ email: 'none@acme.example' }, 404]]) {
    await api(`POST ${url}`, { body: { ...body, ...fault }, status })
  }
  assert.deepEqual(await api(`POST ${url}`, { body, status: 201 }), { id: 4, name: 'Globex Admin', email: 'admin@globex.example', role: 'viewer' })
  await api(`POST ${url}`, { body, status: 409 })
  await api(`DELETE ${url}/1`, { status: 409 })
  await api(`DELETE ${url}/4`, { status: 204 })
  await api(`GET ${url}`, { json: [{ id: 1 }, { id: 2 }, { id: 3 }] })
  await login('globex-admin')
  await api('GET /api/orgs', { json: [{ slug: 'globex', role: 'admin' }] })
}
