export default async function ({ errors, assert, until, api, visit, button, field }) {
  async function selectedOnFocus(name, expected) {
    await field(name).fill('dune')
    await field(name).blur()
    await field(name).focus()
    await until(() => field(name).evaluate((input) => input.selectionEnd - input.selectionStart), expected)
  }
  await api('GET /')
  await visit('/')
  await selectedOnFocus('Search', 4)
  await visit('/probe')
  for (const expected of [0, 4, 0]) {
    await selectedOnFocus('Probe', expected)
    await button('Toggle').click()
  }
  assert.deepEqual(errors, [])
}
