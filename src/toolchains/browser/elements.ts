import type { Locator, Page } from 'playwright-core'
import type { ElementQuery, Step } from '../../core/scenario.ts'
import { clip } from './findings.ts'
import { maxExcerptChars, retryMs } from './limits.ts'

type Expectation = Extract<Step, { expect: unknown }>

const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim()

function locate(page: Page, query: ElementQuery, exact: boolean): Locator {
  if ('role' in query) return page.getByRole(query.role as Parameters<Page['getByRole']>[0], { name: query.name, exact })
  if ('label' in query) return page.getByLabel(query.label, { exact })
  return 'text' in query ? page.getByText(query.text, { exact }) : page.locator(`css=${query.css}`)
}

/** The elements that a person can see. Whole names win over partial ones, so "Save" does not also mean "Save as". */
export async function findElements(page: Page, query: ElementQuery): Promise<Locator> {
  // What is in the head, and a closed list's options, are never visible.
  const shown = (all: Locator) => all.filter({ visible: true }).or(all.and(page.locator('head *, option')))
  const whole = shown(locate(page, query, true))
  return (await whole.count()) > 0 ? whole : shown(locate(page, query, false))
}

async function differenceIn(element: Locator, { text, value, checked, disabled, attributes = {} }: Expectation): Promise<string | undefined> {
  const options = { timeout: retryMs }
  if (text !== undefined) {
    const forms = [await element.textContent(options), await element.innerText(options).catch(() => '')].map((form) => squeeze(form ?? ''))
    if (!forms.some((form) => (text ? form.includes(squeeze(text)) : !form))) return `its text is "${clip(forms[0]!, maxExcerptChars / 3)}", expected "${text}"`
  }
  const facts: [name: string, expected: unknown, read: () => Promise<unknown>][] = [
    ['value', value, () => element.inputValue(options)],
    ['checked', checked, () => element.isChecked(options)],
    ['disabled', disabled, () => element.isDisabled(options)],
  ]
  for (const [name, expected] of Object.entries(attributes)) facts.push([name, expected, () => element.getAttribute(name, options)])
  for (const [name, expected, read] of facts) {
    const actual = expected === undefined ? undefined : await read().catch(() => null)
    if (actual !== expected) return `${name} is ${actual === null ? 'absent' : JSON.stringify(actual)}, expected ${JSON.stringify(expected)}`
  }
  return undefined
}

/** Why the expectation does not hold just now. With a `count`, every element must fit it; without, one is enough. */
export async function unmet(page: Page, step: Expectation): Promise<string | undefined> {
  const elements = await (await findElements(page, step.expect)).all()
  if (step.count !== undefined && elements.length !== step.count) return `found ${elements.length}, expected ${step.count}`
  if (step.count === undefined && elements.length === 0) return 'no such element is visible'
  const differences = await Promise.all(elements.map((element) => differenceIn(element, step)))
  return step.count === undefined && differences.includes(undefined) ? undefined : differences.find(Boolean)
}

/** The lines of the page's accessibility tree around the one that is most like the query. */
export async function surroundings(page: Page, query: ElementQuery): Promise<string> {
  const lines = (await page.locator('body').ariaSnapshot({ timeout: retryMs }).catch(() => '')).split('\n').map((line) => line.trim().replace(/^- /, ''))
  const words = Object.values(query).join(' ').toLowerCase().match(/[\p{L}\d]+/gu) ?? []
  const scores = lines.map((line) => words.filter((word) => line.toLowerCase().includes(word)).length)
  const best = scores.indexOf(scores.reduce((most, score) => Math.max(most, score)))
  const near = lines.slice(Math.max(0, best - 3)).filter((line) => !line.startsWith('/url:'))
  return clip(near.map((line) => clip(line, 100)).join(' | '), maxExcerptChars) || 'nothing'
}
