export default async function ({ api, login }) {
  const url = '/api/orgs/acme/projects'
  await login('editor')
  await api(`PATCH ${url}/2`, { body: { name: 'Phone app' }, json: { id: 2, name: 'Phone app', description: 'The first release for iOS and Android.' } })
  await api(`PATCH ${url}/2`, { body: { description: '' }, json: { name: 'Phone app', description: '' } })
  for (const body of [{ name: ' ' }, { name: 'x'.repeat(81) }, { description: 'x'.repeat(201) }]) await api(`PATCH ${url}/2`, { body, status: 400 })
  await api(`PATCH ${url}/4`, { body: { name: 'Ours' }, status: 404 })
  await api(`DELETE ${url}/1`, { status: 403 })
  await login('viewer')
  await api(`PATCH ${url}/2`, { body: { name: 'Mine' }, status: 403 })
  await login('admin')
  await api(`DELETE ${url}/4`, { status: 404 })
  await api(`DELETE ${url}/1`, { status: 204 })
  await api(`GET ${url}`, { json: [{ id: 2, name: 'Phone app' }, { id: 3 }] })
}
