import { availableParallelism } from 'node:os'
import { Escalation, messageOf } from '../core/errors.ts'
import { plural } from '../core/format.ts'
import { keyOf, sha256 } from '../core/hash.ts'
import { isTestCode } from '../core/paths.ts'
import { isInstallInput, type ProjectModel } from '../core/project.ts'
import { type Change, withChanges } from '../core/tree.ts'
import type { GateResult } from '../core/verdict.ts'
import { impactOf } from '../graph/impact.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { redetectProject } from '../toolchains/detect.ts'
import { Crash } from '../toolchains/workbench.ts'
import { installChanges, prepareEnvironment } from '../workspace/environment.ts'
import { setUpBuilds } from '../workspace/set-up.ts'
import type { Environment, Snapshot } from '../workspace/types.ts'
import { createBaseCache, createMemoryCache } from './cache.ts'
import { createClones } from './clones.ts'
import { claim } from './findings.ts'
import type { BaseInput, Gate, GateInput, GateOutcome, Revision } from './gate.ts'
import { inertPaths } from './inert.ts'
import { lintGate } from './lint.ts'
import { hasRoom } from './memory.ts'
import { withBaseApp } from './render/app.ts'
import { renderGate } from './render/gate.ts'
import { playScenarios } from './render/scenarios.ts'
import { surveyPages } from './render/survey.ts'
import { type Borrow, createResidents } from './residents.ts'
import { createRevision, once } from './revision.ts'
import { createSpares } from './spares.ts'
import { testsGate, toResults } from './tests/gate.ts'
import { runTests } from './tests/run.ts'
import { describeTestSetup, toolPackagesOf } from './tests/setup.ts'
import { switchMutants } from './tests/switched.ts'
import { tidy } from './tidy.ts'
import { typeCoverage } from './type-coverage.ts'
import { typesGate } from './typecheck.ts'
import type { CheckRequest, Verifier } from './types.ts'
import { type Judged, judgeGate, notRun, redactAll, toVerdict } from './verdict.ts'

const gates = [lintGate, typesGate, testsGate, renderGate]

export interface VerifierOptions {
  snapshot: Snapshot
  project: ProjectModel
  sandbox: Sandbox
  /** Beside those in the config. */
  waive?: string[]
  /** Keeps workers running from one quick pass to the next. The full proof takes only the compiler from them. A sandbox with snapshots has them either way. */
  resident?: boolean
  signal?: AbortSignal
  onProgress?(text: string): void
}

/** Runs the gates side by side, as far as cores and free memory go. The slowest are last in the list, so they start first. */
async function sideBySide<Result>(run: (gate: Gate) => Promise<Result>, evict?: () => Promise<boolean | undefined>, most = availableParallelism() + 1): Promise<Result[]> {
  while (!hasRoom() && (await evict?.()));
  let lanes = Math.min(gates.length, most)
  while (lanes > 1 && !hasRoom(lanes)) lanes--
  const waiting = [...gates]
  const judged = new Map<Gate, Result>()
  const work = async () => {
    for (let gate = waiting.pop(); gate; gate = waiting.pop()) judged.set(gate, await run(gate))
  }
  await Promise.all(Array.from({ length: lanes }, work))
  return gates.map((gate) => judged.get(gate)!)
}

export function createVerifier({ snapshot, project, sandbox, waive = [], resident, signal: outer, onProgress }: VerifierOptions): Verifier {
  const closing = new AbortController()
  const signal = AbortSignal.any([closing.signal, ...(outer ? [outer] : [])])
  const waivers = [...new Set([...project.config.waive, ...waive])]
  const environment = once(() => prepareEnvironment({ snapshot, project, sandbox, signal, onProgress }))
  const base = createRevision({ tree: snapshot, project, changes: [], environment }, signal)
  const baseInput: BaseInput = { base, sandbox, signal, cached: createBaseCache(base) }
  const clone = sandbox.clone && createClones({ base, heat: heatBase, signal, onProgress })
  const residents = resident || clone ? createResidents(clone) : undefined
  const spares = resident ? createSpares(signal) : undefined
  const evict = async () => (await spares?.drop('all')) || residents?.evict()
  const baseIn = (lend?: Borrow): BaseInput => ({ ...baseInput, base: createRevision({ ...base, base, lend }, signal) })
  const warmBase = residents && { ...baseIn(residents.borrow), cached: createMemoryCache(base) }
  const heated = new Map<Gate, string>()
  const installs = new Map<string, Promise<Environment>>()
  const pending = new Set<Promise<unknown>>()

  /** With `rebuild`, set-up runs on these very changes. */
  function revisionOf(changes: readonly Change[], warm = false, rebuild = false): Revision {
    const tree = withChanges(snapshot, changes)
    const parts = { tree, changes, base, lend: warm ? residents?.borrow : undefined, spares: warm || rebuild ? undefined : spares }
    // Changed manifests are only read once a gate asks, so that one which cannot be installed still gets a verdict.
    if (!rebuild && !changes.some(({ path }) => isInstallInput(project, path)) && !installChanges(tree, project, changes).length) return createRevision({ ...parts, project, environment }, signal)
    const own = redetectProject(tree, project)
    const prepare = () => prepareEnvironment({ snapshot, project: own, sandbox, changes, rebuild, signal, onProgress })
    if (rebuild) return createRevision({ ...parts, project: own, environment: once(prepare) }, signal)
    const install = once(async () => {
      const key = keyOf(installChanges(tree, own, changes).map(({ path, content }) => [path, content && sha256(content)]))
      if (!installs.has(key)) installs.set(key, prepare())
      return installs.get(key)!.catch((error: unknown) => {
        // The registry may be back by the next verdict.
        installs.delete(key)
        throw error
      })
    })
    return createRevision({ ...parts, project: own, environment: install }, signal)
  }

  function inputOf(request: CheckRequest): GateInput {
    const { changes, level } = request
    const rebuild = level === 'full' && setUpBuilds(project) && changes.some(({ path }) => !isTestCode(path))
    const candidate = revisionOf(changes, level === 'quick', rebuild)
    const impact = once(async () => {
      const [before, after] = [await base.graph(), await candidate.graph()]
      const inert = level === 'quick' ? inertPaths(before, after, changes) : []
      return { ...impactOf(before, after, changes.map(({ path }) => path), inert), inert }
    })
    const warmCandidate = candidate.isWarm || rebuild ? candidate : revisionOf(changes, true)
    return { ...baseInput, candidate, warmCandidate, warmBase: candidate.isWarm ? warmBase : undefined, request, impact }
  }

  async function heatBase(name: Gate['name'], lend: Borrow): Promise<unknown> {
    const { base: alone } = baseIn(lend)
    return gates.find((gate) => gate.name === name)!.heat?.({ ...inputOf({ changes: [], level: 'quick' }), base: alone, candidate: alone, warmCandidate: alone, warmBase: undefined })
  }

  /** A failed install is the set-up's fault, not a gate's. An abort is never a verdict. `close` waits for the work's boxes. */
  function task<Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) {
    return (...args: Args): Promise<Result> => {
      const result = environment().then(() => work(...args)).finally(() => {
        pending.delete(result)
        signal.throwIfAborted()
      })
      pending.add(result)
      return result
    }
  }

  return {
    environment,
    toolPackages: () => toolPackagesOf(base),
    testSetup: task(() => describeTestSetup(baseInput)),
    typeCoverage: task(() => typeCoverage(baseInput)),
    surveyPages: task(() => surveyPages(baseInput)),
    tidy: task((changes) => tidy(warmBase ?? baseInput, changes, (some) => revisionOf(some, true))),

    warm: task(async () => {
      const judged = await sideBySide((gate) => judgeGate(gate.name, waivers, () => gate.warm(gate.onlyReads ? baseIn(residents?.borrowUntouched) : baseInput)))
      return judged.map(({ result }) => result)
    }),

    check: task(async (request, preflight) => {
      const input = inputOf(request)
      await spares?.drop('unready')
      const all = [...new Set([...waivers, ...(request.waive ?? [])])]
      async function judge(name: GateResult['name'], run: () => Promise<GateOutcome>): Promise<Judged> {
        if (!signal.aborted) request.onGate?.({ name })
        const judged = await judgeGate(name, all, run)
        if (!signal.aborted) request.onGate?.(judged.result)
        return judged
      }
      const summary = `Rules on ${plural(request.changes.length, 'changed file')}`
      const first = preflight && (await judge('preflight', async () => ({ status: 'checked', summary, diagnostics: preflight(await base.graph(), await input.candidate.graph()) })))
      // Warm gates spend much of their time waiting, so none queues for a core.
      const lanes = input.candidate.isWarm && heated.size ? gates.length : undefined
      const rest = await sideBySide(async (gate) => (request.only?.includes(gate.name) === false ? notRun(gate.name) : judge(gate.name, () => gate.check(input))), evict, lanes)
      return { ...toVerdict(request.level, all, first ? [first, ...rest] : rest), sandbox: sandbox.name }
    }),

    heat: task(async (changes, level) => {
      const input = inputOf({ changes, level: 'quick' })
      const shape = await input.candidate.shape()
      if (level === 'full') return spares?.refill(input.candidate)
      await sideBySide(async (gate) => {
        const key = shape[gate.coolsOn ?? 'config']
        // For the base's shape, a snapshot is taken when it is first wanted, and no clone is kept.
        if (!residents || (clone && !key) || heated.get(gate) === key || !hasRoom(2)) return
        heated.set(gate, key)
        await gate.heat?.(input).catch(() => {})
      })
      await spares?.refill(input.candidate)
    }),

    typeErrors: task(async (changes) => {
      const { result, diagnostics = [] } = await judgeGate('types', waivers, () => typesGate.check(inputOf({ changes, level: 'quick' })))
      if (result.status === 'unverified') throw new Escalation('unverified', `types: ${result.summary}`)
      return diagnostics
    }),

    runTests: task(async (changes, files, { timeoutMs, warm } = {}) => {
      try {
        const run = await runTests(baseInput, revisionOf(changes, warm), { files, timeoutMs })
        return redactAll({ tests: toResults(run), problems: claim('tests', run.problems) })
      } catch (error) {
        if (!(error instanceof Crash)) throw error
        return redactAll({ tests: [], problems: claim('tests', [{ code: 'tool-broken', path: null, line: null, message: messageOf(error) }]) })
      }
    }),

    switchMutants: task((changes, files, request) => switchMutants(baseInput, revisionOf, changes, files, request)),

    expectScenarios: () => void task(() => withBaseApp(baseInput, async () => {}))().catch(() => {}),
    runScenarios: task(async (changes, scenarios) => redactAll(await playScenarios(inputOf({ changes, level: 'quick', scenarios })))),

    async close() {
      closing.abort(new Error('The verifier was closed.'))
      await Promise.allSettled([...pending, residents?.close(), spares?.drop('all')])
    },
  }
}
