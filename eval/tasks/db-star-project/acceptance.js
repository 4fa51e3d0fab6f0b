export default async function ({ page, assert, until, api, login, visit, button }) {
  const url = '/api/orgs/acme/projects'
  const pressed = (name) => button(`Star ${name}`).getAttribute('aria-pressed')
  await login('editor')
  for (const line of [`PUT ${url}/2/star`, `PUT ${url}/2/star`, `PUT ${url}/3/star`, `DELETE ${url}/1/star`]) await api(line, { status: 204 })
  await api(`PUT ${url}/4/star`, { status: 404 })
  await login('viewer')
  await visit('/orgs/acme')
  await until(() => pressed('Mobile app'), 'false')
  await button('Star Billing migration').click()
  await until(() => pressed('Billing migration'), 'true')
  await until(() => api(`GET ${url}`, { json: [{ id: 3, starred: true, taskCount: 3 }, { id: 1, starred: false }, { id: 2, starred: false }] }).then(Boolean))
  await button('Star Billing migration').click()
  await until(() => pressed('Billing migration'), 'false')
  assert.match(page.url(), /\/orgs\/acme$/)
  await until(async () => (await api(`GET ${url}`))[0].id, 1)
  await login('editor')
  await api(`GET ${url}`, { json: [{ id: 2, starred: true, taskCount: 4 }, { id: 3, starred: true }, { id: 1, starred: false }] })
}
