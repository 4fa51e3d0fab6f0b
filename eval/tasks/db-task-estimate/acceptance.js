export default async function ({ assert, until, api, login, visit, button, field, texts }) {
  const url = '/api/orgs/acme/projects/3'
  await login('editor')
  for (const estimate of [0, 201, 1.5]) await api(`POST ${url}/tasks`, { body: { title: 'No', estimate }, status: 400 })
  await visit('/orgs/acme/projects/3')
  for (const [title, hours] of [['Sized', '5'], ['Unsized', '']]) {
    await button('New task').click()
    await field('Title').fill(title)
    await field('Estimate').fill(hours)
    await button('Add task').click()
    await until(async () => (await texts('tbody th')).at(-1), title)
  }
  await api(`GET ${url}`, { json: { tasks: [null, null, null, 5, null].map((estimate) => ({ estimate })) } })
  await visit('/orgs/acme/projects/3')
  assert((await texts('thead th')).some((heading) => /^estimate$/i.test(heading)))
  assert.deepEqual((await texts('tbody tr')).map((row) => /\b5h\b/.test(row)), [false, false, false, true, false])
}
