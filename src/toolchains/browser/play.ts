import type { BrowserContext } from 'playwright-core'
import type { Config } from '../../core/config.ts'
import { messageOf } from '../../core/errors.ts'
import { flawOf, type Scenario, type ScenarioResult, type Step } from '../../core/scenario.ts'
import { clip, identityOf } from './findings.ts'
import { maxOutputChars } from './limits.ts'
import { serverFindings } from './server-findings.ts'
import { logIn, openContext, type Site } from './site.ts'
import { pageStep, requestStep } from './steps.ts'
import { openTab, type Tab } from './tab.ts'
import type { Finding, Play, Upstream } from './types.ts'
import { pageFindings, visit } from './visit.ts'

const describe = ({ message, frames, path }: Finding) => {
  const places = frames?.map((frame) => `${frame.path}:${frame.line}`).join(', ') ?? path
  return places ? `${message} (at ${places})` : message
}

/** A person at a browser, one step after another. */
class Player {
  readonly visits: Play['visits'] = []
  readonly mounted: Play['mounted'] = {}
  readonly later = new Map<string, Finding>()
  readonly #site: Site
  readonly #intercepts: Upstream[] = []
  #context: Promise<BrowserContext>
  #tab?: Tab
  #user: string | null = null

  constructor(site: Site) {
    this.#site = site
    this.#context = openContext(site)
  }

  /** Returns why the step does not hold, and throws if it cannot be played. */
  async take(step: Step): Promise<string | undefined> {
    const site = this.#site
    if ('loginAs' in step) return this.#become(step.loginAs)
    if ('intercept' in step) return void this.#intercepts.unshift({ url: site.app.basePath + step.intercept, method: step.method, status: step.status, json: step.json ?? {} })
    if ('request' in step) return requestStep(site, await this.#context, step)
    const tab = (this.#tab ??= await openTab(site, await this.#context, this.#intercepts))
    if ('visit' in step) this.visits.push(await visit(site, tab, step.visit, this.#user))
    const problem = 'visit' in step ? undefined : await pageStep(site, tab, step)
    const state = await tab.state()
    Object.assign(this.mounted, state?.mounted)
    const atLoad = new Set(this.visits.flatMap(({ findings }) => findings.map(identityOf)))
    for (const found of [...pageFindings(site, state), ...tab.traffic.leaks]) if (!atLoad.has(identityOf(found))) this.later.set(identityOf(found), found)
    return problem
  }

  async #become(user: string | null): Promise<undefined> {
    await this.close()
    this.#tab = undefined
    this.#user = user
    this.#context = openContext(this.#site)
    const refusal = user === null ? undefined : await logIn(this.#site, await this.#context, user)
    if (refusal) throw new Error(describe(refusal))
  }

  /** What else went wrong lately, which is often the cause of a failed step. */
  async troubles(): Promise<string[]> {
    const last = this.#tab && this.visits.at(-1)
    const server = serverFindings(this.#site)
    const findings = [...server.errors, ...(last?.findings ?? []), ...pageFindings(this.#site, await this.#tab?.state())]
    const failed = [...(this.#tab?.traffic.failed ?? [])].map(([request, status]) => `${request} answered ${status}.`)
    const unanswered = [...server.unanswered, ...(last?.unanswered ?? []), ...(this.#tab?.traffic.unanswered ?? [])].map((request) => `No upstream stub answers ${request}.`)
    const moved = last && last.finalUrl !== last.url ? [`${last.url} led to ${last.finalUrl}.`] : []
    return [...new Set([...moved, ...findings.map(describe), ...failed, ...unanswered])]
  }

  async close(): Promise<void> {
    await (await this.#context).close()
  }
}

/** Plays one scenario on an app that `start` starts afresh. */
export async function play(scenario: Scenario, config: Config, start: () => Promise<Site | Finding>): Promise<Play> {
  const { criterion, title, steps } = scenario
  const resultOf = (status: ScenarioResult['status'], message?: string): ScenarioResult => ({ criterion, title, status, message })
  const flaw = flawOf(scenario, Object.keys(config.users))
  const site = flaw ? undefined : await start()
  if (!site || !('server' in site)) return { result: resultOf('broken', site ? describe(site) : flaw), visits: [], later: [], mounted: {} }

  const player = new Player(site)
  let result = resultOf('passed')
  for (const [index, step] of steps.entries()) {
    const [status, problem] = await player.take(step).then(
      (reason) => ['failed', reason] as const,
      (error: unknown) => ['broken', messageOf(error).split('\nCall log')[0]] as const,
    )
    if (problem === undefined) continue
    const troubles = clip((await player.troubles()).join('\n'), maxOutputChars)
    result = resultOf(status, `Step ${index + 1}: ${clip(problem, maxOutputChars)}\n${troubles}`.trim())
    break
  }
  await player.close()
  return { result, visits: player.visits, later: [...player.later.values()], mounted: player.mounted }
}
