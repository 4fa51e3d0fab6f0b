import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { discountCode, openShop, patch, plan, rightFormula, ticket } from '../pipeline/shop.ts'
import { cli } from '../support/cli.ts'
import { scratch } from '../support/repo.ts'
import { expectUsable, openPage, startService, startUi } from './support.ts'

const markup = '</script><img src=x onerror=alert(1)>'
const links = '[a link](javascript:alert(1)) ![a picture](/picture.png)'
const wrongFormula = 'cents - coupon.percent'

async function startFromForm(start, shop, words) {
  const [ui, { page, faults }] = await Promise.all([start(['--repo', shop.repo, ...shop.model]), openPage()])
  await page.goto(ui.url)
  await page.getByRole('link', { name: 'New run' }).click()
  await page.getByLabel('Ticket').fill(words)
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  return { page, faults }
}

const openTab = async (page, name) => {
  await page.getByRole('navigation', { name: 'Parts of the run' }).getByRole('link', { name }).click()
  await page.locator('[aria-current=true]', { hasText: name }).waitFor()
}

async function expectWholeRun(page) {
  const main = page.getByRole('main')
  await openTab(page, 'Proof')
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(`Coupons ${markup}`)
  expect(await page.getByRole('region', { name: 'Criteria' }).innerText()).toMatch(/C1\s+Proven\s+A percent coupon.*takes a percentage off\s+fails on the base\s+passes now\s+C2/s)
  expect(await page.getByRole('region', { name: 'Gates' }).innerText()).toMatch(/tests\s+passed/)
  expect(await page.getByRole('region', { name: 'Planted faults' }).innerText()).toMatch(/Missed at src\/discount.ts:3\s+written 'cents'\s+planted ""/)

  await openTab(page, 'Change')
  expect(await main.innerText()).toContain(`${rightFormula} // ${markup} \\u{202e}`)
  expect(await main.innerText()).toMatch(/untested = 'cents'\s+No test notices this planted fault/)
  expect(await page.locator('[data-kind=keyword]').first().textContent()).toBe('export')

  await openTab(page, 'Repairs')
  expect(await main.innerText()).toMatch(/toBe\(900\)\s+tests · test-failed.*990.*What the repair changed.*-\s+const backendMarker = cents - coupon.percent.*\+\s+const backendMarker = cents - \(/s)

  await openTab(page, 'Models')
  await page.locator('summary', { hasText: 'repairer' }).click()
  await page.locator('pre', { hasText: 'A change failed' }).waitFor()
  await page.locator('pre', { hasText: `=======\n${rightFormula}` }).last().waitFor()
  expect(await page.getByRole('row', { name: /^tester/ }).innerText()).toMatch(/[1-9].*\$0\.\d{3}/s)

  await openTab(page, 'Ticket')
  expect(await main.innerText()).toContain(`See ${markup} and this: ${links}`)
  expect(await page.locator('img').count()).toBe(0)
}

it('follows a run from the form, through a cancel, a resume and a repair, to its proof, and saves that as one file', async () => {
  const [planning, testing] = [Promise.withResolvers(), Promise.withResolvers()]
  const shop = await openShop({
    planner: [() => planning.promise],
    tester: [() => testing.promise],
    backend: [discountCode(`${wrongFormula} // ${markup} \u202E`).replace('export', "export const untested = 'cents'\n\nexport")],
    repairer: [patch('src/discount.ts', wrongFormula, rightFormula)],
  })
  const { page, faults } = await startFromForm(startUi, shop, `${ticket}\nSee ${markup} and **this**: ${links}`)
  await page.getByLabel('map: running').waitFor()
  await page.getByRole('button', { name: 'Cancel the run' }).click()
  await page.getByLabel('map: stopped here').waitFor()
  planning.resolve(JSON.stringify({ plan: { ...plan, title: `Coupons ${markup}` } }))
  await page.getByRole('button', { name: 'Resume' }).click()

  await page.getByLabel('synthesize: running').waitFor()
  const timeline = page.getByRole('region', { name: 'Timeline' })
  await timeline.locator('li.live', { hasText: 'tester' }).waitFor()
  await timeline.locator('li', { hasText: /backend.*tokens in/ }).waitFor()
  await expectUsable(page)
  testing.resolve()

  await page.getByLabel(/^(shipped|escalated): reached/).waitFor()
  expect(await page.getByRole('status').innerText()).toContain('Every criterion is proven')
  expect(await page.getByLabel('verify ×2: done').count()).toBe(1)
  expect(await page.getByRole('main').innerText()).toContain(shop.branches())
  await expectWholeRun(page)
  for (const name of ['Proof', 'Change', 'Repairs', 'Timeline', 'Models', 'Ticket']) {
    await openTab(page, name)
    await expectUsable(page)
  }

  const file = join(scratch(), 'run.html')
  const [, id] = /runs\/(\w+)/.exec(page.url())
  expect((await cli(['show', id, '--html', '--out', file, '--json'])).json).toEqual({ id, file })
  expect(readFileSync(file, 'utf8')).not.toContain(markup)
  await page.goto('about:blank')
  const requested = []
  page.on('request', (request) => requested.push(request.url()))
  await page.goto(pathToFileURL(file).href)
  await expectWholeRun(page)
  expect(requested).toEqual([pathToFileURL(file).href])
  expect(faults).toEqual([])
})

it.each([['ui', startUi], ['serve', startService]])('under %s, retries an escalation as a new run whose planner sees the hint', async (_, start) => {
  const shop = await openShop({ planner: ['I have no plan.'] })
  const { page, faults } = await startFromForm(start, shop, ticket)
  await page.getByText('Handed over to a person: the model gave no usable reply.').waitFor()
  await page.getByRole('button', { name: 'Retry with a hint' }).press('Enter')
  await page.getByRole('textbox', { name: 'Hint' }).waitFor()
  await page.keyboard.type('Round half up.')
  await expectUsable(page)
  const first = page.url()
  expect(shop.prompts.planner.join()).not.toContain('Round half up.')
  await page.getByRole('button', { name: 'Start a new run' }).click()
  await page.waitForURL((url) => url.href !== first)
  await page.getByRole('button', { name: 'Retry with a hint', expanded: false }).waitFor()
  expect(shop.prompts.planner.at(-1)).toContain('Round half up.')
  expect(faults).toEqual([])
})
