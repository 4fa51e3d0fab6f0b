import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import type { Config } from '../../src/core/config.ts'
import { firstDifference } from '../../src/toolchains/browser/contains.ts'

const patienceMs = 10_000
const loadMs = 60_000
const pollMs = 100

export type Kit = ReturnType<typeof createKit>

/** Waits for `read` to give `expected`, or a text that it matches. */
async function until(read: () => unknown, expected: unknown = true): Promise<void> {
  for (const deadline = Date.now() + patienceMs; ; await sleep(pollMs)) {
    const late = Date.now() > deadline
    try {
      const actual = await read()
      return expected instanceof RegExp ? assert.match(String(actual), expected) : assert.deepEqual(actual, expected)
    } catch (error) {
      if (late) throw error
    }
  }
}

/** Runs in the page. */
function isReady(): boolean {
  const root = document.querySelector('[data-v-app], #__nuxt') as { __vue_app__?: { $nuxt?: { isHydrating: boolean } } } | null
  return Boolean(root?.__vue_app__ && !root.__vue_app__.$nuxt?.isHydrating)
}

/** What a hidden test is given. */
export function createKit(page: Page, { users }: Config) {
  page.setDefaultTimeout(patienceMs)
  /** Errors that the page threw, or that Vue caught and logged. */
  const errors: string[] = []
  page.on('pageerror', ({ message }) => errors.push(message))
  page.on('console', (message) => message.type() === 'error' && /^\w*Error\b|hydration/i.test(message.text()) && errors.push(message.text()))
  const text = async () => (await page.locator('body').innerText()).replace(/\s+/g, ' ')

  /** Sends `line`, such as `POST /api/books`, and checks the status and, if given, that the reply holds `json`. */
  async function api(line: string, { body, status = 200, json }: { body?: unknown; status?: number; json?: unknown } = {}): Promise<unknown> {
    const [method, path = ''] = line.split(' ')
    const response = await page.request.fetch(path, { method, data: body, maxRedirects: 0, timeout: loadMs })
    const reply: unknown = await response.json().catch(() => undefined)
    const asked = `${line} ${JSON.stringify(body) ?? ''}`
    assert.equal(response.status(), status, `${asked} answered ${response.status()}, not ${status}: ${JSON.stringify(reply)}`)
    const difference = json === undefined ? undefined : firstDifference(reply, json)
    assert(!difference, `${asked}: ${difference}`)
    return reply
  }

  return {
    page,
    errors,
    assert,
    until,
    api,
    async login(name: string) {
      const user = users[name]
      assert(user && 'path' in user, `mergeproof.yaml has no request that logs ${name} in.`)
      await api(`POST ${user.path}`, { body: user.body })
    },
    async visit(path: string) {
      await page.goto(path, { timeout: loadMs })
      await page.waitForFunction(isReady)
    },
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** A control, by its accessible name. */
    field: (name: string) => (['textbox', 'searchbox', 'combobox', 'checkbox', 'spinbutton'] as const).map((role) => page.getByRole(role, { name, exact: true })).reduce((all, one) => all.or(one)),
    shows: (wanted: string) => until(async () => assert((await text()).includes(wanted), `The page lacks "${wanted}": ${await text()}`) ?? true),
    lacks: (unwanted: string) => until(async () => assert(!(await text()).includes(unwanted), `The page shows "${unwanted}".`) ?? true),
    texts: async (selector: string) => (await page.locator(selector).allInnerTexts()).map((each) => each.replace(/\s+/g, ' ').trim()),
    /** The colour, as #rrggbb or `clear`, at a share of a canvas's width and height. */
    pixel: (selector: string, x: number, y: number) =>
      page.locator(selector).evaluate((canvas: HTMLCanvasElement, at) => {
        const [red, green, blue, alpha] = canvas.getContext('2d')!.getImageData(Math.floor(at.x * canvas.width), Math.floor(at.y * canvas.height), 1, 1).data
        return alpha === 0 ? 'clear' : `#${[red!, green!, blue!].map((part) => part.toString(16).padStart(2, '0')).join('')}`
      }, { x, y }),
    source: (path: string) => readFileSync(path, 'utf8'),
  }
}
