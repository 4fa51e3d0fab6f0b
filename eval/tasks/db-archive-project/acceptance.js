export default async function ({ page, until, api, login, visit, button, shows, lacks, texts }) {
  const url = '/api/orgs/acme/projects'
  await login('editor')
  await api(`POST ${url}/1/archive`, { status: 403 })
  await visit('/orgs/acme/projects/1')
  await lacks('Archive project')
  await login('admin')
  await api(`POST ${url}/4/archive`, { status: 404 })
  await api(`POST ${url}/3/archive`)
  await api(`GET ${url}`, { json: [{ id: 1 }, { id: 2 }] })
  await visit('/orgs/acme')
  await page.getByRole('link', { name: 'Mobile app' }).click()
  await button('Archive project').click()
  await until(() => page.url(), /\/orgs\/acme\/?$/)
  await until(() => texts('main h2'), ['Website relaunch'])
  await visit('/orgs/acme/projects/2')
  await shows('Prototype the onboarding')
}
