export default async function ({ assert, until, login, visit, button, field, shows, texts }) {
  const titles = () => texts('tbody th')
  await login('viewer')
  await visit('/orgs/acme/projects/1')
  await field('Filter by due date').selectOption({ label: 'No date' })
  await until(titles, ['Translate the home page'])
  await button('Clear filters').click()
  await shows('of 12 tasks')
  assert.equal((await field('Filter by due date').locator('option:checked').textContent()).trim(), 'Any date')
  await field('Filter by due date').selectOption({ label: 'Has a date' })
  await shows('of 11 tasks')
  await field('Filter by priority').selectOption('low')
  await until(titles, ['Compress the hero images', 'Review the cookie notice'])
}
