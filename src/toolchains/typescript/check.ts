import { randomUUID } from 'node:crypto'
import type { Level } from '../../core/verdict.ts'
import { type Finding, parseFindings } from '../findings.ts'
import { prepareAfresh, prepareNuxt } from '../nuxt/prepare.ts'
import { isResident } from '../resident.ts'
import { toolTimeoutMs } from '../tool-limits.ts'
import { Crash, crashOf, repoPathOf, type Workbench } from '../workbench.ts'
import { type CheckedProject, checkInPlace } from './check-worker.ts'
import type { Checker } from './checker.ts'
import { projectsIn, type TypeProject } from './projects.ts'

export interface TypeRun {
  findings: Finding[]
  /** The repository's files in the programs that were checked. */
  files: string[]
  /** Projects at whose syntax or config errors the compiler stopped, before looking at any type. */
  stopped: string[]
  screened?: boolean
}

/** A `rehearsal` is a quick pass that nobody waits for. */
export type Pass = Level | 'rehearsal'

const noInputs = 'TS18003'
const cannotWrite = 'TS5033'

/** What vue-tsc puts in place of a component that it throws on. The base would have the same error, and excuse it. */
const isUnreadComponent = ({ code, path, line, message }: Finding) => code === 'TS1360' && line === 1 && path?.endsWith('.vue') && message.includes("'never'")

const reporting = ['--pretty', 'false', '--listFiles', '--extendedDiagnostics']
const hasError = (output: string) => /\berror TS\d+: /.test(output)
const readReport = (output: string): CheckedProject => ({ output, files: output.split('\n').filter((line) => line.startsWith('/')), checked: /^Check time:/m.test(output) })

function toRun({ tree }: Workbench, dir: string, config: string, { output, files: listed, checked, screened }: CheckedProject): TypeRun {
  const findings = parseFindings(output, dir).filter(({ code }) => code.startsWith('TS'))
  const unread = findings.find(isUnreadComponent)
  if (unread) throw new Crash(`vue-tsc crashed on ${unread.path}, and so checked none of it`)
  const files = listed.map((path) => repoPathOf(dir, path)).filter((path) => tree.mode(path))
  const stopped = files.length > 0 && findings.length > 0 && !checked
  return { findings: findings.filter(({ code }) => code !== noInputs && code !== cannotWrite), files, stopped: stopped ? [repoPathOf(dir, config)] : [], screened }
}

async function checkProject(bench: Workbench, checker: Checker, dir: string, { config, emits }: TypeProject): Promise<TypeRun> {
  // Build information that is tracked or left from set-up would let the compiler skip files.
  const fresh = ['--incremental', '--tsBuildInfoFile', `/tmp/${randomUUID()}.tsbuildinfo`]
  const output = emits ? ['--emitDeclarationOnly', '--declaration', '--noEmit', 'false'] : ['--noEmit']
  const argv = [...checker.argv, '-p', config, ...output, ...fresh, ...reporting]
  const result = await bench.box.exec(argv, { cwd: dir, timeoutMs: toolTimeoutMs })
  const { code, stdout } = result
  if (code === null || !/^Total time:/m.test(stdout) || (code !== 0 && !hasError(stdout))) throw crashOf(checker.name, result)
  return toRun(bench, dir, config, readReport(stdout))
}

/** One process parses the packages' declarations once for all projects. Undefined unless it reports on each of them. */
async function checkTogether(bench: Workbench, checker: Checker, dir: string, projects: TypeProject[]): Promise<TypeRun[] | undefined> {
  const argv = [...checker.argv, '--build', ...projects.map(({ config }) => config), '--force', '--noEmit', ...reporting]
  const { code, stdout } = await bench.box.exec(argv, { cwd: dir, timeoutMs: toolTimeoutMs })
  const reports = stdout.split(/^Total time:.*/m)
  const rest = reports.pop()!
  if (code === null || reports.length !== projects.length || hasError(rest) || (code !== 0 && !hasError(stdout))) return undefined
  return reports.map((report, at) => toRun(bench, dir, projects[at]!.config, readReport(report)))
}

async function checkByCommand(bench: Workbench, checker: Checker, dir: string): Promise<TypeRun[]> {
  await prepareAfresh(bench, dir)
  const projects = await projectsIn(bench, dir)
  const together = checker.buildsTogether && projects.length > 1 && !projects.some(({ emits }) => emits) && (await checkTogether(bench, checker, dir, projects))
  if (together) return together
  const runs: TypeRun[] = []
  for (const project of projects) runs.push(await checkProject(bench, checker, dir, project))
  return runs
}

/** Undefined where only the command can tell: one project reads another's output, or the compiler fails as a library. */
async function checkByLibrary(bench: Workbench, { library }: Checker, dir: string, pass: Pass): Promise<TypeRun[] | undefined> {
  if (!library) return undefined
  const quick = pass !== 'full'
  await prepareNuxt(bench, dir, { inPlace: quick })
  const projects = await projectsIn(bench, dir)
  if (projects.some(({ emits }) => emits)) return undefined
  const configs = projects.map(({ config }) => config)
  const results = await checkInPlace(bench.box, { ...library, configs, layout: bench.layout, screened: quick, rehearse: pass === 'rehearsal' }, { cwd: dir }).catch(() => undefined)
  return results?.map((result, at) => toRun(bench, dir, configs[at]!, result))
}

/** A file can be in several programs, and its errors then come several times. */
export function mergeTypeRuns(runs: TypeRun[]): TypeRun {
  const findings = new Map(runs.flatMap((run) => run.findings).map((finding) => [JSON.stringify(finding), finding]))
  const files = [...new Set(runs.flatMap((run) => run.files))]
  return { findings: [...findings.values()], files, stopped: runs.flatMap(({ stopped }) => stopped), screened: runs.some(({ screened }) => screened) }
}

/** Checks every project of the package in `dir`. Short of the full proof, a resident box may use a Nuxt that is already loaded, and TypeScript 7 as a screen. */
export async function checkTypes(bench: Workbench, checker: Checker, dir: string, pass: Pass): Promise<TypeRun> {
  const run = mergeTypeRuns((isResident(bench.box) && (await checkByLibrary(bench, checker, dir, pass))) || (await checkByCommand(bench, checker, dir)))
  if (!run.files.length) throw new Crash(`${checker.name} found none of the repository's files to check${run.findings[0] ? `: ${run.findings[0].message}` : ''}`)
  return run
}
