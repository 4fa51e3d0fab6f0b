import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { findChromium } from '../../src/toolchains/browser/chromium.ts'
import { cli, startCli } from '../support/cli.ts'
import { scratch } from '../support/repo.ts'

/** `mergeproof ui`, stopped when the test ends. */
export async function startUi(args = [], options = {}) {
  const { child, done } = startCli(['ui', '--json', ...args], options)
  const stop = () => (child.kill(), done)
  onTestFinished(stop)
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), done.then(({ stderr }) => Promise.reject(new Error(stderr)))])
  const { url } = JSON.parse(line)
  return { url, origin: new URL(url).origin, token: url.split('#token=')[1], stop }
}

/** The address of a new `mergeproof serve`, with its token. Its home is its own, so that it takes no other test's jobs. */
export async function startService(args) {
  const { child, done } = startCli(['serve', '--port', '0', ...args], { env: { MERGEPROOF_TOKEN: 'secret-token', MERGEPROOF_HOME: scratch() } })
  onTestFinished(() => (child.kill(), done))
  const listening = new Promise((resolve) => createInterface(child.stderr).on('line', (line) => line.includes('"listening"') && resolve(JSON.parse(line))))
  const { url } = await Promise.race([listening, done.then(({ stderr }) => Promise.reject(new Error(stderr)))])
  return { url: `${url}/#token=secret-token` }
}

/** A page, with its uncaught errors and broken policies in `faults`. */
export async function openPage() {
  const browser = await chromium.launch({ executablePath: findChromium().path })
  onTestFinished(() => browser.close())
  const page = await (await browser.newContext({ reducedMotion: 'reduce' })).newPage()
  page.setDefaultTimeout(300_000)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => message.type() === 'error' && !message.text().startsWith('Failed to load resource') && faults.push(message.text()))
  return { page, faults }
}

const looks = [{ colorScheme: 'dark', width: 360 }, { colorScheme: 'light', width: 1280 }]

/** In both themes, one at a phone's width: axe finds nothing serious, and nothing sticks out sideways. */
export async function expectUsable(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const { colorScheme, width } of looks) {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 800 })
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'], preload: false }))
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)), page.url()).toEqual([])
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(width)
  }
}

/** A run's saved page shows its screenshots, and enlarges one. */
export async function expectPictures(runId, name) {
  const [{ json }, { page, faults }] = await Promise.all([cli(['show', runId, '--html', '--json']), openPage()])
  await page.goto(pathToFileURL(json.file).href)
  await page.getByRole('button', { name }).first().press('Enter')
  expect(await page.getByRole('dialog').locator('img').evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(300)
  await page.keyboard.press('Escape')
  await expectUsable(page)
  expect(faults).toEqual([])
}
