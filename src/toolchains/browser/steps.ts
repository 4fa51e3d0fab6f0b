import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Locator } from 'playwright-core'
import { messageOf } from '../../core/errors.ts'
import type { ElementQuery, Step } from '../../core/scenario.ts'
import { firstDifference } from './contains.ts'
import { findElements, surroundings, unmet } from './elements.ts'
import { openRequestMs, pollMs, retryMs } from './limits.ts'
import { excerptOf, send, type Site } from './site.ts'
import type { Tab } from './tab.ts'
import { isSameUrl } from './same-url.ts'
import { appPath, routePath } from './visit.ts'

/** Each of these returns why the step does not hold, or undefined. They throw when the step cannot be played. */
type Outcome = Promise<string | undefined>

async function retry(attempt: () => Outcome): Outcome {
  for (const deadline = Date.now() + retryMs; ; await sleep(pollMs)) {
    const late = Date.now() > deadline
    const problem = await attempt()
    if (!problem || late) return problem
  }
}

export async function requestStep(site: Site, context: BrowserContext, step: Extract<Step, { request: string }>): Outcome {
  const response = await send(site, context, step.method, step.request, step.body)
  const asked = `${step.method} ${step.request}${step.body === undefined ? '' : ` with ${JSON.stringify(step.body)}`}`
  if (response.status() !== step.status) return `${asked} answered ${response.status()}, expected ${step.status}. Body: ${await excerptOf(response)}`
  const difference = step.json === undefined ? undefined : firstDifference(await response.json().catch(() => undefined), step.json)
  return difference && `${asked}: ${difference}. Body: ${await excerptOf(response)}`
}

async function about({ page }: Tab, verb: string, query: ElementQuery, problem?: string): Outcome {
  return problem && `${verb} ${JSON.stringify(query)}: ${problem}. The page shows: ${await surroundings(page, query)}`
}

async function act(tab: Tab, verb: string, query: ElementQuery, action: (element: Locator, options: { timeout: number }) => Promise<unknown>): Outcome {
  const missing = await retry(() => unmet(tab.page, { expect: query }))
  if (missing) return about(tab, verb, query, missing)
  const problem = await action((await findElements(tab.page, query)).first(), { timeout: openRequestMs }).then(
    () => undefined,
    (error: unknown) => /element is not \w+|intercepts pointer events|did not find some options|Element is not [^\n]*/.exec(messageOf(error))?.[0] ?? messageOf(error).split('\n')[0],
  )
  await tab.settle()
  return about(tab, verb, query, problem)
}

/** A step that works on the open page. */
export async function pageStep(site: Site, tab: Tab, step: Exclude<Step, { loginAs: unknown } | { request: string } | { visit: string } | { intercept: string }>): Outcome {
  const { page } = tab
  if ('click' in step) return act(tab, 'click', step.click, (element, options) => element.click(options))
  if ('fill' in step) return act(tab, 'fill', step.fill, (element, options) => element.fill(step.value, options))
  if ('select' in step) return act(tab, 'select', step.select, (element, options) => element.selectOption(step.value, options))
  if ('expect' in step) return about(tab, 'expect', step.expect, await retry(() => unmet(page, step)))
  if ('press' in step) {
    await page.keyboard.press(step.press)
    return void (await tab.settle())
  }
  return retry(async () => {
    if ('expectTitle' in step) {
      const title = await page.title()
      return title.includes(step.expectTitle) ? undefined : `the title is "${title}", expected "${step.expectTitle}"`
    }
    const path = appPath(site, page.url())
    const url = path === undefined ? page.url() : path + (site.router.hash ? '' : new URL(page.url()).hash)
    return isSameUrl(url, routePath(site, step.expectUrl)) ? undefined : `the URL is ${url}, expected ${step.expectUrl}`
  })
}
