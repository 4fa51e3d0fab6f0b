import { type Change, mergeChanges, readText, toChanges, withChanges } from '../../core/tree.ts'
import type { TestResult } from '../../core/verdict.ts'
import type { Edge, Graph, SymbolNode } from '../../graph/types.ts'
import type { Mutant } from '../../syntax/mutants.ts'
import { pythonMutants } from '../../syntax/python/mutants.ts'
import { isTimeOut } from '../../toolchains/tests/runner.ts'
import type { SwitchNote } from '../../toolchains/tests/switchboard.ts'
import type { RunContext } from '../context.ts'
import { mutantTimeoutMs } from '../limits.ts'

export type Bench = Pick<RunContext, 'snapshot' | 'verifier'>

/** `killed` needs a test that passes without the mutant, and fails with it. A crash, a hang or a lack of time leaves it `untried`. */
export type Fate = { is: 'killed'; by: Pick<TestResult, 'path' | 'title'> } | { is: 'missed' | 'unreached' | 'untried' }

export interface Trial {
  /** The tree under test, and how it differs from the base. */
  graph: Graph
  changes: readonly Change[]
  /** Those that come first are tried first. */
  mutants: Mutant[]
  tests: string[]
  /** No mutant is started after this long. */
  budgetMs: number
}

/** A file's mutants. It has none if Stryker cannot read it. */
export async function mutantsIn(path: string, text: string): Promise<Mutant[]> {
  if (path.endsWith('.py')) return pythonMutants(path, text)
  const { mutate } = await import('../../syntax/mutants.ts')
  return mutate(path, text).then(({ mutants }) => mutants, () => [])
}

/** The files whose code a test can run. A fetched route runs elsewhere. */
export function reachOf(graph: Graph, test: string): Set<string> {
  const reached = new Set([test])
  for (const path of reached) for (const { kind, to } of graph.edgesFrom(path)) if (kind !== 'fetches-route' && kind !== 'tests') reached.add(to.path)
  return reached
}

/** One run of the tests, with every mutant of these files in place behind its switch. */
async function switchAll({ snapshot, verifier }: Bench, { graph, changes, mutants, tests, budgetMs }: Trial, wanted: Mutant[]): Promise<SwitchNote[]> {
  // Python's mutants have no switches, so each is planted.
  if (mutants.length === 0 || tests.length === 0 || graph.project.toolchain === 'python') return []
  const { mutate } = await import('../../syntax/mutants.ts')
  const tree = withChanges(snapshot, changes)
  const switched: Record<string, string> = {}
  for (const path of new Set(mutants.map((mutant) => mutant.path))) switched[path] = (await mutate(path, readText(tree, path)!)).switched
  const request = { wanted: wanted.map(({ id }) => id), budgetMs, timeoutMs: budgetMs + mutantTimeoutMs * tests.length }
  return verifier.switchMutants(mergeChanges(snapshot, changes, toChanges(switched)), tests, request)
}

/**
 * Whether a mutant that runs as its file loads can only be felt by a test that runs other mutants' code there. That is so if it lies
 * in a declaration, and all that other files take from this one are functions, whose bodies are mutants too.
 */
function isPrivate(graph: Graph, { path, offset }: Mutant, all: Mutant[], loaded: Set<string>): boolean {
  const symbols = graph.symbolsIn(path)
  const isWatched = ({ kind, start, end }: SymbolNode) => {
    const inner = all.filter((mutant) => mutant.path === path && start <= mutant.offset && mutant.offset < end)
    return kind === 'type' || (kind === 'function' && inner.some(({ replacement }) => replacement === '{}') && !inner.some(({ id }) => loaded.has(id)))
  }
  // An import by name has an edge to the file beside those to its names. Any other edge to the file may take anything from it.
  const isByName = ({ from, line }: Edge) => graph.factsOf(from.path)?.imports.some((fact) => fact.line === line && fact.names.length > 0 && fact.names.every(({ imported }) => imported !== '*'))
  const isSafe = (use: Edge) => (use.to.symbol ? symbols.some((symbol) => symbol.name === use.to.symbol && isWatched(symbol)) : isByName(use))
  const isDeclared = symbols.some(({ kind, start, end }) => kind !== 'component' && start <= offset && offset < end)
  return isDeclared && graph.edgesTo(path).filter(({ from, kind }) => from.path !== path && kind !== 'tests').every(isSafe)
}

/** What each test file's notes say, with the graph's word for what they leave open. */
function readNotes({ graph, tests, mutants }: Trial, notes: SwitchNote[]) {
  const pathIn = (id: string) => id.replace(/:\d+:\d+$/, '')
  return tests.map((file) => {
    const own = notes.filter((note) => note.file === file)
    const idsOf = (kind: SwitchNote['kind']) => new Set(own.flatMap((note) => (note.kind === kind && 'ids' in note ? note.ids : [])))
    const [reached, loaded, unsure] = [idsOf('reached'), idsOf('loaded'), idsOf('unsure')]
    const isWhole = own.some(({ kind }) => kind === 'done') && !own.some(({ kind }) => kind === 'failed')
    const runs = new Set([...reached].map(pathIn))
    const uses = reachOf(graph, file).union(runs)
    const isFelt = (mutant: Mutant) => loaded.has(mutant.id) && (runs.has(mutant.path) || !isPrivate(graph, mutant, mutants, loaded))
    const isOpen = (mutant: Mutant) => unsure.has(mutant.id) || (uses.has(mutant.path) && (!isWhole || isFelt(mutant)))
    return { file, reached, untried: idsOf('untried'), isOpen }
  })
}

/** For each mutant, the test files that may run its code. None is switched on. */
export async function surveyMutants(bench: Bench, trial: Trial): Promise<Map<Mutant, string[]>> {
  const files = readNotes(trial, await switchAll(bench, trial, []))
  return new Map(trial.mutants.map((mutant) => [mutant, files.filter(({ reached, isOpen }) => reached.has(mutant.id) || isOpen(mutant)).map(({ file }) => file)]))
}

/** The slow way: writes one mutant into its file, and runs whole test files. */
function planter({ snapshot, verifier }: Bench, { changes }: Trial): (mutant: Mutant, files: string[]) => Promise<Fate> {
  const run = (more: Change[], files: string[]) => verifier.runTests(mergeChanges(snapshot, changes, more), files, { timeoutMs: mutantTimeoutMs * files.length, warm: true })
  const unplanted = new Map<string, TestResult[]>()
  /** Files whose run crashed with no mutant in place. What they would notice is unknown. */
  const crashed = new Set<string>()
  return async (mutant, files) => {
    const unseen = files.filter((file) => !unplanted.has(file))
    const { tests: plain = [], problems: own = [] } = unseen.length > 0 ? await run([], unseen) : {}
    for (const file of unseen) {
      unplanted.set(file, plain.filter(({ path }) => path === file))
      if (own.some(({ code }) => code === 'tool-broken')) crashed.add(file)
    }
    const isKnown = !files.some((file) => crashed.has(file))
    const sound = files.filter((file) => unplanted.get(file)!.some(({ status }) => status === 'passed'))
    if (sound.length === 0) return { is: isKnown ? 'unreached' : 'untried' }
    const passes = ({ path, title }: TestResult) => {
      const same = unplanted.get(path)!.filter((test) => test.title === title)
      // A title can come from the code, and so change with the mutant. It may then be any test of its file.
      return same.length > 0 ? same.every(({ status }) => status === 'passed') : !unplanted.get(path)!.some(({ status }) => status === 'failed')
    }
    const planted = toChanges({ [mutant.path]: mutant.text() })
    const { tests, problems } = await run(planted, sound)
    const failed = tests.filter((test) => test.status === 'failed' && passes(test))
    const by = failed.find(({ error }) => !isTimeOut(error?.message))
    // A flaky test fails with any mutant, but seldom twice.
    const again = by && (await run(planted, [by.path])).tests.some(({ title, status }) => title === by.title && status === 'failed')
    if (again) return { is: 'killed', by: { path: by.path, title: by.title } }
    return { is: isKnown && tests.length > 0 && failed.length === 0 && !problems.some(({ code }) => code !== 'unhandled-error') ? 'missed' : 'untried' }
  }
}

/** Switches all mutants in one run of the tests. Those that this cannot settle, such as a module's constants, are planted one by one. */
export async function tryMutants(bench: Bench, trial: Trial): Promise<Map<Mutant, Fate>> {
  const deadline = Date.now() + trial.budgetMs
  const notes = await switchAll(bench, trial, trial.mutants)
  const kills = new Map(notes.toReversed().flatMap((note) => (note.kind === 'killed' ? [[note.ids[0], { path: note.file, title: note.test }] as const] : [])))
  const files = readNotes(trial, notes)
  const plant = planter(bench, trial)

  async function fateOf(mutant: Mutant): Promise<Fate> {
    const by = kills.get(mutant.id)
    if (by) return { is: 'killed', by }
    const open = files.filter(({ isOpen }) => isOpen(mutant)).map(({ file }) => file)
    const planted: Fate = open.length === 0 ? { is: 'unreached' } : Date.now() < deadline ? await plant(mutant, open) : { is: 'untried' }
    if (planted.is === 'killed' || planted.is === 'untried') return planted
    if (files.some(({ untried }) => untried.has(mutant.id))) return { is: 'untried' }
    return files.some(({ reached }) => reached.has(mutant.id)) ? { is: 'missed' } : planted
  }
  const fates = new Map<Mutant, Fate>()
  for (const mutant of trial.mutants) fates.set(mutant, await fateOf(mutant))
  return fates
}

/** One mutant of each line before a second of any, so that a short budget still reaches every line. */
export function spread(mutants: Mutant[]): Mutant[] {
  const byLine = [...Map.groupBy(mutants, ({ path, line }) => `${line} ${path}`).values()]
  return byLine.flatMap((own) => own.map((mutant, turn) => ({ mutant, turn }))).toSorted((a, b) => a.turn - b.turn).map(({ mutant }) => mutant)
}
