import { posix } from 'node:path'
import { plural } from '../../core/format.ts'
import { isTestCode } from '../../core/paths.ts'
import { isParseable } from '../../syntax/parse.ts'
import { findChromium } from '../../toolchains/browser/chromium.ts'
import type { Driver, Finding } from '../../toolchains/browser/types.ts'
import type { BaseInput, Gate, GateInput, GateOutcome, Revision } from '../gate.ts'
import { startApp, withApp, withBaseApp } from './app.ts'
import { compareWithBase, type Observed } from './compare.ts'
import { distrustDevApp, withDevApp } from './dev-app.ts'
import { reachOf } from './reach.ts'
import { compareText } from './sameness.ts'
import { scenarioDiagnostics } from './scenarios.ts'
import { keepScreenshots } from './screenshots.ts'
import { tour } from './tour.ts'

const noApp: GateOutcome = { status: 'not-applicable', summary: 'There is no app to render.' }

function hasApp({ project: { toolchain, root }, tree }: Revision): boolean {
  return toolchain === 'nuxt' || (toolchain === 'vite' && tree.mode(posix.join(root, 'index.html')) !== undefined)
}

async function warm(input: BaseInput): Promise<GateOutcome> {
  if (!hasApp(input.base)) return noApp
  findChromium()
  return input.cached(['render', 'warm'], () => withBaseApp(input, async () => ({ status: 'checked', summary: 'The app builds and starts.' })))
}

async function canReachApp({ candidate, request, impact }: GateInput): Promise<boolean> {
  const { pages, everything, inert } = await impact()
  const isSource = ({ path }: { path: string }) => isParseable(path) && !isTestCode(path) && !inert.includes(path)
  return everything || pages.length > 0 || Boolean(request.scenarios?.length) || candidate.changes.length === 0 || candidate.changes.some(isSource)
}

async function observe(driver: Driver, input: GateInput): Promise<Observed | { failure: Finding }> {
  const failure = await startApp(driver, input.candidate)
  if (failure) return { failure }
  const observed: Observed = { ...(await tour(driver, input)), bundle: await driver.scanBundle(input.request.level), plays: [] }
  for (const scenario of input.request.scenarios ?? []) observed.plays.push({ ...(await driver.play(scenario)), scenario })
  return observed
}

/** Undefined if no dev server is to be had, and 'doubt' if it shows anything new. */
async function tryDevServer(input: GateInput): Promise<GateOutcome | 'doubt' | undefined> {
  const { scenarios, evidenceDir } = input.request
  const observed = !scenarios?.length && !evidenceDir && (await withDevApp(input, (driver) => observe(driver, input)))
  if (!observed) return undefined
  const outcome = 'failure' in observed ? undefined : await outcomeOf(input, observed, 'Dev server').catch(() => undefined)
  return outcome && !outcome.diagnostics?.length ? outcome : 'doubt'
}

/** A tour of a few pages, by which the dev server compiles the app's frame and the browser caches it. */
async function heat(input: GateInput): Promise<void> {
  const pages = (await input.candidate.graph()).pages.map((page) => ({ ...page, components: [] }))
  if (hasApp(input.base)) await withDevApp(input, async (driver) => (await startApp(driver, input.candidate)) ?? tour(driver, { ...input, impact: async () => ({ pages }) }))
}

async function check(input: GateInput): Promise<GateOutcome> {
  const { base, candidate } = input
  if (!hasApp(base)) return noApp
  if (!(await canReachApp(input))) return { status: 'not-applicable', summary: (await input.impact()).inert.length ? 'Only types change in the app.' : 'The change does not reach the app.' }
  // The dev server can only say yes. Whatever else it shows, the production build decides.
  const warmly = await tryDevServer(input)
  if (warmly && warmly !== 'doubt') return warmly
  const observed = await withApp(candidate, (driver) => observe(driver, input))
  if ('failure' in observed) {
    // It is the change's doing only if the base gets further.
    await warm(input)
    return { status: 'checked', summary: 'The change stops the app from coming up.', diagnostics: [observed.failure] }
  }
  const outcome = await outcomeOf(input, observed, 'Production build')
  if (warmly && !outcome.diagnostics?.length) await distrustDevApp(input)
  return outcome
}

async function outcomeOf(input: GateInput, observed: Observed, server: string): Promise<GateOutcome> {
  const { candidate } = input
  const scenarios = observed.plays.map(({ result }) => result)
  const comparison = await compareWithBase(input, observed)
  const sameness = input.request.samePages ? await compareText(input, observed) : undefined
  const diagnostics = [...comparison.diagnostics, ...(sameness?.diagnostics ?? []), ...scenarioDiagnostics(scenarios)]
  const { pages, mounted, unmounted, obstacle, notes } = await reachOf(input, observed)
  if (obstacle && diagnostics.length === 0) throw new Error(obstacle)

  const done = [
    pages > 0 && `${plural(pages, 'page')} in Chromium`,
    observed.spared > 0 && `${observed.spared} more on the server alone`,
    observed.probes.length > 0 && plural(observed.probes.length, 'API route'),
    scenarios.length > 0 && plural(scenarios.length, 'scenario'),
    unmounted.length > 0 && `${unmounted.length} of ${plural(mounted.length + unmounted.length, 'changed component')} never mounted`,
  ].filter(Boolean)
  const sawNothing = unmounted.length > 0 && candidate.changes.every(({ path }) => unmounted.includes(path) || isTestCode(path))
  return {
    status: sawNothing && diagnostics.length === 0 ? 'not-applicable' : 'checked',
    summary: [server, ...done].join(', '),
    diagnostics,
    reported: [...comparison.reported, ...(sameness?.reported ?? []), ...notes],
    samePages: sameness?.same,
    scenarios,
    screenshots: await keepScreenshots(input, observed.visits),
  }
}

export const renderGate: Gate = { name: 'render', warm, heat, coolsOn: 'runtime', check }
