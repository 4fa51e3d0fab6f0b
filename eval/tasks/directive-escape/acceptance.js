export default async function ({ page, errors, assert, until, login, visit, button, field }) {
  await login('editor')
  for (const [path, name, input] of [['/orgs/acme', 'New project', 'Description'], ['/orgs/acme/projects/1', 'New task', 'Title']]) {
    const isOpen = () => page.getByRole('form', { name }).isVisible()
    await visit(path)
    await button(name).click()
    await button('Sign out').press('Escape')
    await field(input).press('a')
    await until(isOpen)
    await field(input).press('Escape')
    await until(isOpen, false)
  }
  assert.deepEqual(errors, [])
}
