export default async function ({ page, assert, until, visit, button, field, shows, lacks }) {
  const rows = () => page.locator('tbody tr').count()
  await visit('/')
  await lacks('Enter a')
  await field('Note').fill('  ')
  await button('Add').click()
  await shows('Enter a note')
  await shows('Enter an amount above 0')
  await field('Note').fill('Tea')
  for (const amount of ['abc', '0', '-3']) {
    await field('Amount').fill(amount)
    await button('Add').click()
    await lacks('Enter a note')
    await shows('Enter an amount above 0')
  }
  assert.equal(await field('Note').inputValue(), 'Tea')
  assert.equal(await rows(), 4)
  await field('Amount').fill('2.50')
  await button('Add').click()
  await until(rows, 5)
  await shows('$2.50')
  await lacks('Enter a')
}
