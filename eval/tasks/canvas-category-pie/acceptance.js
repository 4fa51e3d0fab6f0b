export default async function ({ until, visit, button, field, pixel }) {
  const [food, travel, home] = ['#f59e0b', '#3b82f6', '#10b981']
  const quarters = [[0.75, 0.25], [0.75, 0.75], [0.25, 0.75], [0.25, 0.25]]
  const colours = () => Promise.all(quarters.map(([x, y]) => pixel('canvas[role=img][aria-label="Spending by category"]', x, y)))
  await visit('/')
  await until(colours, [food, food, travel, home])
  await button('Delete Groceries').click()
  await button('Delete Coffee').click()
  await until(colours, [travel, travel, home, home])
  await field('Note').fill('Feast')
  await field('Amount').fill('950')
  await button('Add').click()
  await until(colours, [food, food, food, food])
}
