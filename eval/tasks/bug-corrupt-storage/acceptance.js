export default async function ({ page, until, visit, texts }) {
  async function loadWith(stored) {
    await page.evaluate((text) => localStorage.setItem('pocket:expenses', text), stored)
    await visit('/')
  }
  await visit('/')
  for (const stored of ['[{"id":1,"note":"G', '{"id":1}', 'null']) {
    await loadWith(stored)
    await until(() => texts('tbody td:first-child'), ['Groceries', 'Train', 'Lamp', 'Coffee'])
  }
  await loadWith('[{"id":1,"note":"Tea","category":"Food","cents":300}]')
  await until(() => texts('tbody td:first-child'), ['Tea'])
}
