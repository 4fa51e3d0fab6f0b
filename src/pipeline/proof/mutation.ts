import { diffLines } from 'diff'
import { isLocked, isTestFile } from '../../core/paths.ts'
import { redact } from '../../core/redact.ts'
import { type Change, type FileTree, mergeChanges, readText, toChanges, withChanges } from '../../core/tree.ts'
import type { Mutation } from '../../deliver/types.ts'
import type { Graph } from '../../graph/types.ts'
import type { Mutant } from '../../syntax/mutants.ts'
import { indexProject } from '../../toolchains/index-project.ts'
import type { RunContext } from '../context.ts'
import { mutantTimeoutMs, mutationBudgetMs } from '../limits.ts'

type Bench = Pick<RunContext, 'snapshot' | 'verifier'>

/** `killed` needs a test that ran and failed. A mutant that only keeps the tests from running says nothing of them. */
export async function tryMutant({ snapshot, verifier }: Bench, changes: readonly Change[], mutant: Mutant, files: string[]): Promise<'killed' | 'missed' | 'untried'> {
  const { tests, problems } = await verifier.runTests(mergeChanges(snapshot, changes, toChanges({ [mutant.path]: mutant.text() })), files, { timeoutMs: mutantTimeoutMs, warm: true })
  if (tests.some(({ status }) => status === 'failed')) return 'killed'
  return tests.length > 0 && problems.length === 0 ? 'missed' : 'untried'
}

function addedLines(before: string, after: string): Set<number> {
  const added = new Set<number>()
  let line = 1
  for (const part of diffLines(before, after).filter(({ removed }) => !removed)) {
    for (const end = line + part.count; line < end; line++) if (part.added) added.add(line)
  }
  return added
}

async function mutantsIn(base: FileTree, { path, content, renamedFrom }: Change): Promise<Mutant[]> {
  const { mutantsOf } = await import('../../syntax/mutants.ts')
  const text = content!.toString()
  const added = addedLines(readText(base, renamedFrom ?? path) ?? '', text)
  // Syntax that Stryker cannot read must not cost a proven change its pull request.
  const mutants = await mutantsOf(path, text).catch(() => [])
  return mutants.filter(({ line, endLine }) => added.has(line) && added.has(endLine))
}

/** One mutant of each line before a second of any, so that a short budget still reaches the whole change. */
function spread(mutants: Mutant[]): Mutant[] {
  const byLine = [...Map.groupBy(mutants, ({ path, line }) => `${line} ${path}`).values()]
  return byLine.flatMap((own) => own.map((mutant, turn) => ({ mutant, turn }))).toSorted((a, b) => a.turn - b.turn).map(({ mutant }) => mutant)
}

/** The files whose code a test can run. A fetched route runs elsewhere. */
function reachOf(graph: Graph, test: string): Set<string> {
  const reached = new Set([test])
  for (const path of reached) for (const { kind, to } of graph.edgesFrom(path)) if (kind !== 'fetches-route' && kind !== 'tests') reached.add(to.path)
  return reached
}

/** Plants small faults in the changed lines, one at a time, to see which of them the blind tests notice. */
export async function mutateChange(context: RunContext, candidate: readonly Change[], blindTests: readonly Change[]): Promise<Mutation> {
  const { snapshot, project } = context
  const sources = candidate.filter(({ path, content, mode }) => content && mode !== 'symlink' && !isLocked(path))
  const mutants = spread((await Promise.all(sources.map((change) => mutantsIn(snapshot, change)))).flat())
  const graph = indexProject(withChanges(snapshot, candidate), project)
  const tests = blindTests.filter(({ path, content }) => content && isTestFile(path)).map(({ path }) => ({ path, reach: reachOf(graph, path) }))
  const mutation: Mutation = { killed: 0, missed: [], untried: 0 }
  const deadline = Date.now() + mutationBudgetMs
  for (const mutant of mutants) {
    const { path, line, original, replacement } = mutant
    const files = tests.filter(({ reach }) => reach.has(path)).map((test) => test.path)
    const fate = files.length > 0 && Date.now() < deadline ? await tryMutant(context, candidate, mutant, files) : 'untried'
    if (fate === 'missed') mutation.missed.push({ path, line, original: redact(original), replacement: redact(replacement) })
    else mutation[fate]++
  }
  return mutation
}
