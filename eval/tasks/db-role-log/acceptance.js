export default async function ({ api, login, visit, shows }) {
  const url = '/api/orgs/acme'
  await login('admin')
  await api(`GET ${url}/role-changes`, { json: [] })
  await visit('/orgs/acme/settings/role-changes')
  await shows('No changes yet')
  for (const [id, role, status] of [[3, 'editor', 200], [3, 'editor', 200], [1, 'viewer', 409], [4, 'viewer', 404], [2, 'viewer', 200]]) {
    await api(`PATCH ${url}/members/${id}`, { body: { role }, status })
  }
  const json = [{ memberName: 'Acme Editor', from: 'editor', to: 'viewer' }, { actorName: 'Acme Admin', memberName: 'Acme Viewer', from: 'viewer', to: 'editor' }]
  await api(`GET ${url}/role-changes`, { json })
  await visit('/orgs/acme/settings/role-changes')
  await shows('Acme Admin changed Acme Viewer from Viewer to Editor')
  await login('viewer')
  await api(`GET ${url}/role-changes`, { status: 403 })
  await login('globex-admin')
  await api('GET /api/orgs/globex/role-changes', { json: [] })
}
