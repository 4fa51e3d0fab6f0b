import { formatDiagnostic } from '../core/diagnostic.ts'
import { plural } from '../core/format.ts'
import { isPython, isTestCode } from '../core/paths.ts'
import { readText } from '../core/tree.ts'
import { withDefinitions } from '../graph/definitions.ts'
import { commandFindings } from '../toolchains/command.ts'
import type { Finding } from '../toolchains/findings.ts'
import { checkWithMypy, isCheckedByMypy, mypyMounts } from '../toolchains/python/mypy.ts'
import { runnerMounts } from '../toolchains/tests/brought.ts'
import { needsBroughtRunner } from '../toolchains/tests/suites.ts'
import { checkTypes, mergeTypeRuns, type Pass, type TypeRun } from '../toolchains/typescript/check.ts'
import { checkerFor } from '../toolchains/typescript/checker.ts'
import { isTyped, typeRootOf } from '../toolchains/typescript/projects.ts'
import { folderOf, isInside } from '../toolchains/workbench.ts'
import { pathBefore } from './baseline.ts'
import { blameChange, claim, judge, mustFixPaths } from './findings.ts'
import type { BaseInput, Gate, GateInput, GateOutcome, Revision } from './gate.ts'
import { afresh, changedFiles, nearestBase, withBench } from './revision.ts'

type Run = TypeRun & { checker: string }

/** Where the app is checked from. TypeScript with no config still counts; plain JavaScript does not. */
export function appTypeRoot(base: Revision): string | undefined {
  const { root, toolchain } = base.project
  if (toolchain === 'python') return base.tree.paths.some((path) => isInside(root, path) && isCheckedByMypy(path)) ? root : undefined
  const isTypeScript = (path: string) => isTyped(path) && (!path.endsWith('.vue') || /<script[^>]*\blang=["']tsx?/.test(readText(base.tree, path) ?? ''))
  const hasTypeScript = () => base.tree.paths.some((path) => isInside(root, path) && !path.endsWith('.d.ts') && isTypeScript(path))
  return typeRootOf(base, root) ?? (hasTypeScript() ? root : undefined)
}

const checkerOf = async ({ sandbox }: BaseInput, { tree, environment }: Revision, dir: string) => checkerFor(sandbox, { tree, installedDir: (await environment()).installedDir }, dir)

async function run(input: BaseInput, revision: Revision, dir: string, pass: Pass = 'full'): Promise<Run> {
  const { base, sandbox } = input
  const command = base.project.config.commands.types
  const { installedDir } = await revision.environment()
  // Tests that import a runner which we bring are in the program too.
  const mounts = needsBroughtRunner(revision) ? await runnerMounts(sandbox, { ...revision, installedDir }) : []
  // Some versions of vue-tsc write their global types here.
  const scratch = [...new Set([dir, revision.project.packageManager.dir])].map((folder) => `${folder && `${folder}/`}node_modules/.vue-global-types`)
  if (command) {
    const findings = await withBench(revision, { mounts, scratch }, (bench) => commandFindings(bench, command))
    return { checker: `\`${command}\``, findings, files: [], stopped: [] }
  }
  if (base.project.toolchain === 'python') return withBench(revision, { mounts: await mypyMounts(await base.graph(), await base.environment()) }, checkWithMypy)
  const checker = await checkerOf(input, revision, dir)
  const resident = { gate: 'types', name: `types ${dir}`, restartOn: 'config' } as const
  return { checker: checker.name, ...(await withBench(revision, { mounts: [...mounts, ...checker.mounts], scratch, resident }, (bench) => checkTypes(bench, checker, dir, pass))) }
}

const runBase = (input: BaseInput, dir: string, pass?: Pass) => input.cached(['types', dir], () => run(input, input.base, dir, pass))

function refuseStopped({ stopped: [config], findings }: TypeRun): void {
  if (config) throw new Error(`the compiler stops at an error in ${config} before it checks any type: ${claim('types', findings).slice(0, 2).map(formatDiagnostic).join('; ')}`)
}

/** The app's folder, and those of other packages that the change touches. */
function rootsOf(input: GateInput): string[] {
  const { base, candidate } = input
  if (base.project.config.commands.types) return [base.project.root]
  if (base.project.toolchain === 'python') return (appTypeRoot(base) ?? appTypeRoot(candidate)) === undefined ? [] : [base.project.root]
  const touched = [...candidate.changes.map(({ path }) => path), ...mustFixPaths(input, 'types')].filter(isTyped)
  const app = appTypeRoot(base)
  // A workspace's own config is mostly there for editors: it would take in every package at once.
  const others = touched.map((path) => typeRootOf(base, folderOf(path))).filter((dir) => dir && !(app && isInside(dir, app)))
  return [...new Set([app, ...others])].filter((dir) => dir !== undefined)
}

const holderIn = ({ project }: Revision) => (project.toolchain === 'python' ? 'run of mypy' : 'TypeScript project')

/** Changed sources that no program holds. That fails if the base checked them. */
async function unchecked({ candidate }: GateInput, after: TypeRun, onBase: () => Promise<TypeRun>): Promise<Finding[]> {
  const isSource = candidate.project.toolchain === 'python' ? isPython : isTyped
  const paths = changedFiles(candidate).filter((path) => isSource(path) && !isTestCode(path) && !after.files.includes(path))
  const before = paths.length ? (await onBase()).files : []
  return paths.map((path) =>
    before.includes(pathBefore(candidate, path))
      ? { code: 'no-longer-checked', path, line: null, message: 'The base type-checks this file, but with the change no project holds it.' }
      : { code: 'not-checked', path, line: null, message: `No ${holderIn(candidate)} holds this file, so its types were not checked.`, tolerated: true },
  )
}

/** Unchanged files that new packages take out of the program. Only a locked config could bring them back, so they do not fail. */
function dropped({ candidate }: GateInput, after: TypeRun, before: TypeRun): Finding[] {
  const held = new Set([...after.files, ...changedFiles(candidate)])
  const paths = before.files.filter((path) => candidate.tree.mode(path) && !held.has(path))
  return paths.map((path) => ({ code: 'not-checked', path, line: null, message: 'The base type-checks this file, but with the new packages no project holds it.', tolerated: true }))
}

const none: GateOutcome = { status: 'not-applicable', summary: 'The repository has no TypeScript.' }

export const typesGate: Gate = {
  name: 'types',
  onlyReads: true,

  async warm(input) {
    const dir = input.base.project.config.commands.types ? input.base.project.root : appTypeRoot(input.base)
    if (dir === undefined) return none
    const result = await runBase(input, dir)
    refuseStopped(result)
    const summary = result.files.length ? `${result.checker} on ${plural(result.files.length, 'file')}` : result.checker
    return { status: 'checked', summary, reported: claim('types', result.findings) }
  },

  /** There and back, which starts all that a new file or a changed export will need. */
  async heat(input) {
    const dir = input.base.project.config.commands.types ? undefined : appTypeRoot(input.base)
    if (dir === undefined || input.base.project.toolchain === 'python' || !(await checkerOf(input, input.candidate, dir)).library) return
    await run(input, afresh(input.candidate), dir, 'quick')
    await run(input, input.candidate, dir, 'rehearsal')
  },

  async check(input) {
    const { base, candidate } = input
    const roots = rootsOf(input)
    if (!roots.length) return none
    const runAll = async (each: (dir: string) => Promise<Run>) => {
      const runs: Run[] = []
      for (const dir of roots) runs.push(await each(dir))
      return { ...mergeTypeRuns(runs), checker: [...new Set(runs.map(({ checker }) => checker))].join(', ') }
    }
    const onBase = () => runAll(async (dir) => runBase(await nearestBase(input), dir, candidate.isWarm ? 'quick' : 'full'))
    let after: Run
    try {
      // With the base's configs, no code of the change's runs in the compiler's box. It can then serve the full proof too.
      const revision = (await candidate.shape()).config ? candidate : input.warmCandidate
      after = await runAll((dir) => (input.request.level === 'full' ? run(input, afresh(revision), dir) : run(input, revision, dir, 'quick')))
    } catch (error) {
      return blameChange('types', error, onBase)
    }

    const byCommand = Boolean(base.project.config.commands.types)
    const outside = byCommand ? [] : await unchecked(input, after, onBase)
    const lost = input.request.everyFile ? dropped(input, after, await onBase()) : []
    const { diagnostics, reported } = await judge(input, 'types', [...after.findings, ...outside, ...lost], async () => (await onBase()).findings)
    if (!diagnostics.length) refuseStopped(after)
    const inside = changedFiles(candidate).filter((path) => after.files.includes(path))
    if (!diagnostics.length && outside.length && !inside.length) return { status: 'not-applicable', summary: `No ${holderIn(candidate)} holds any changed file.`, reported }
    return {
      status: 'checked',
      summary: byCommand ? after.checker : `${after.checker} on ${plural(after.files.length, 'file')}, ${inside.length} of them changed${after.screened ? '; TypeScript 7 chose which to check again' : ''}`,
      diagnostics: diagnostics.length ? withDefinitions(await candidate.graph(), diagnostics) : [],
      reported,
    }
  },
}
