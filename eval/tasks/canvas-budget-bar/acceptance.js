export default async function ({ until, visit, button, field, pixel }) {
  const [green, grey, red] = ['#16a34a', '#e5e7eb', '#dc2626']
  const colours = () => Promise.all([0.1, 0.45, 0.55, 0.97].map((x) => pixel('canvas[role=img][aria-label="Budget used"]', x, 0.5)))
  await visit('/')
  await until(colours, [green, green, grey, grey])
  await field('Budget').fill('100')
  await until(colours, [green, green, green, green])
  await field('Budget').fill('99')
  await until(colours, [red, red, red, red])
  await field('Budget').fill('200')
  await button('Delete Groceries').click()
  await until(colours, [green, grey, grey, grey])
}
