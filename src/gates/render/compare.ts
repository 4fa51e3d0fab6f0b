import type { Diagnostic } from '../../core/diagnostic.ts'
import type { Scenario } from '../../core/scenario.ts'
import { matchRoute } from '../../graph/routes.ts'
import type { Finding, Play, Visit } from '../../toolchains/browser/types.ts'
import { type Comparison, compareFindings } from '../baseline.ts'
import type { GateInput } from '../gate.ts'
import { withBaseApp } from './app.ts'
import { playOnBase } from './scenarios.ts'
import { isReached, type Tour } from './tour.ts'

export interface Observed extends Tour {
  bundle: Finding[]
  plays: (Play & { scenario: Scenario })[]
}

/** A scenario may provoke refusals and server errors on purpose, and never these. */
const alwaysWrong = new Set(['hydration', 'client-error', 'secret'])

/** The same page on the base, or undefined if the base has no such route. */
export async function visitOnBase(input: GateInput, { url, user }: Pick<Visit, 'url' | 'user'>, screenshot = false): Promise<Visit | undefined> {
  const { base, cached } = input
  if (url !== '/' && !matchRoute((await base.graph()).pages, url)) return undefined
  return cached(['render', 'visit', url, user, screenshot], () => withBaseApp(input, (driver) => driver.visit({ url, user, screenshot })))
}

/** Compares by fingerprint, and reports by message. The base is only asked if there is something to excuse. */
async function compare(input: GateInput, findings: Finding[], onBase: () => Promise<Finding[]>, route?: string): Promise<Comparison> {
  const keyed = (list: Finding[]) => list.map((finding) => ({ ...finding, message: finding.fingerprint ?? finding.message }))
  const after = keyed(findings)
  const { diagnostics, reported } = compareFindings(input, findings.length > 0 ? keyed(await onBase()) : [], after)
  const shown = (list: Diagnostic[]) => findings.filter((_, at) => list.includes(after[at]!)).map((finding) => ({ ...finding, route }))
  return { diagnostics: shown(diagnostics), reported: shown(reported) }
}

/** A new page has no past, but what wraps it has: the base's home page shows the old faults of layouts and plugins. */
async function excusesFor(input: GateInput, visit: Visit): Promise<Finding[]> {
  const same = await visitOnBase(input, visit)
  return same?.findings ?? (await visitOnBase(input, { ...visit, url: '/' }))!.findings.filter(({ code }) => code !== 'status')
}

/** The base rarely gets as far in a scenario, so it cannot show which faults are old. Those that name no changed file are only reported. */
async function compareLater(input: GateInput, scenario: Scenario, later: Finding[]): Promise<Comparison> {
  const isChanged = ({ path }: { path: string | null }) => input.candidate.changes.some((change) => change.path === path)
  const { own = [], others = [] } = Object.groupBy(later, (found) => (found.code === 'secret' || [found, ...(found.frames ?? [])].some(isChanged) ? 'own' : 'others'))
  const { diagnostics, reported } = await compare(input, own, async () => (await playOnBase(input, scenario)).later)
  return { diagnostics, reported: [...reported, ...others] }
}

/** Pages that the base showed, and that now lead elsewhere whoever asks. A scenario that passes through one says that this is meant. */
async function lostPages(input: GateInput, { stops, plays }: Observed): Promise<Diagnostic[]> {
  const lost: Diagnostic[] = []
  for (const { page, visit, reached } of stops) {
    if (!visit || reached || visit.finalUrl === visit.url) continue
    if (plays.some(({ result, visits }) => result.status === 'passed' && visits.some(({ url }) => url === visit.url))) continue
    const before = await visitOnBase(input, visit)
    if (!before || !isReached(await input.base.graph(), before)) continue
    lost.push({ gate: 'render', code: 'redirected', path: page.path, line: null, route: visit.url, message: `The base shows this page, and the change leads to ${visit.finalUrl} instead.` })
  }
  return lost
}

/** A fault in a shared component shows on every page, and is reported for the first. */
function distinct(findings: Finding[]): Diagnostic[] {
  const same = Map.groupBy(findings, ({ code, path, line, message, fingerprint, route }) => JSON.stringify([code, path ?? route, line, fingerprint ?? message]))
  return [...same.values()].map(([first]) => first!).map(({ fingerprint: _fingerprint, ...finding }) => finding)
}

export async function compareWithBase(input: GateInput, observed: Observed): Promise<Comparison> {
  const { base, cached, request: { level } } = input
  const parts = [await compare(input, observed.bundle, () => cached(['render', 'bundle', level], () => withBaseApp(input, (driver) => driver.scanBundle(level))))]
  for (const visit of observed.visits) parts.push(await compare(input, visit.findings, () => excusesFor(input, visit), visit.url))
  for (const { url, user, findings } of observed.probes) {
    const onBase = async () => (matchRoute((await base.graph()).apiRoutes, url, 'GET') ? (await withBaseApp(input, (driver) => driver.probe({ url, user }))).findings : [])
    parts.push(await compare(input, findings, onBase, url))
  }
  for (const { scenario, visits, later } of observed.plays) {
    parts.push(await compareLater(input, scenario, later))
    for (const visit of visits) {
      const onBase = async () => [...((await playOnBase(input, scenario)).visits.find(({ url }) => url === visit.url)?.findings ?? []), ...(await excusesFor(input, visit))]
      parts.push(await compare(input, visit.findings.filter(({ code }) => alwaysWrong.has(code)), onBase, visit.url))
    }
  }
  return {
    diagnostics: distinct([...parts.flatMap(({ diagnostics }) => diagnostics), ...(await lostPages(input, observed))]),
    reported: distinct(parts.flatMap(({ reported }) => reported)),
  }
}
