import { randomUUID } from 'node:crypto'
import { type Finding, parseFindings } from '../findings.ts'
import { prepareNuxt } from '../nuxt/prepare.ts'
import { toolTimeoutMs } from '../tool-limits.ts'
import { Crash, crashOf, repoPathOf, type Workbench } from '../workbench.ts'
import type { Checker } from './checker.ts'
import { projectsIn, type TypeProject } from './projects.ts'

export interface TypeRun {
  findings: Finding[]
  /** The repository's files in the programs that were checked. */
  files: string[]
  /** Projects at whose syntax or config errors the compiler stopped, before looking at any type. */
  stopped: string[]
}

const noInputs = 'TS18003'
const cannotWrite = 'TS5033'

async function checkProject({ box, tree }: Workbench, checker: Checker, dir: string, { config, emits }: TypeProject): Promise<TypeRun> {
  // Build information that is tracked or left from set-up would let the compiler skip files.
  const fresh = ['--incremental', '--tsBuildInfoFile', `/tmp/${randomUUID()}.tsbuildinfo`]
  const output = emits ? ['--emitDeclarationOnly', '--declaration', '--noEmit', 'false'] : ['--noEmit']
  const argv = [...checker.argv, '-p', config, ...output, ...fresh, '--pretty', 'false', '--listFiles', '--extendedDiagnostics']
  const result = await box.exec(argv, { cwd: dir, timeoutMs: toolTimeoutMs })
  if (result.code === null || !/^Total time:/m.test(result.stdout)) throw crashOf(checker.name, result)
  const findings = parseFindings(result.stdout, dir).filter(({ code }) => code.startsWith('TS'))
  if (result.code !== 0 && !findings.length) throw crashOf(checker.name, result)
  const files = result.stdout.split('\n').filter((line) => line.startsWith('/')).map((line) => repoPathOf(dir, line)).filter((path) => tree.mode(path))
  const stopped = files.length > 0 && findings.length > 0 && !/^Check time:/m.test(result.stdout)
  return { findings: findings.filter(({ code }) => code !== noInputs && code !== cannotWrite), files, stopped: stopped ? [repoPathOf(dir, config)] : [] }
}

/** A file can be in several programs, and its errors then come several times. */
export function mergeTypeRuns(runs: TypeRun[]): TypeRun {
  const findings = new Map(runs.flatMap((run) => run.findings).map((finding) => [JSON.stringify(finding), finding]))
  return { findings: [...findings.values()], files: [...new Set(runs.flatMap(({ files }) => files))], stopped: runs.flatMap(({ stopped }) => stopped) }
}

/** Checks every project of the package in `dir`. */
export async function checkTypes(bench: Workbench, checker: Checker, dir: string): Promise<TypeRun> {
  await prepareNuxt(bench, dir)
  const runs: TypeRun[] = []
  for (const project of await projectsIn(bench, dir)) runs.push(await checkProject(bench, checker, dir, project))
  const run = mergeTypeRuns(runs)
  if (!run.files.length) throw new Crash(`${checker.name} found none of the repository's files to check${run.findings[0] ? `: ${run.findings[0].message}` : ''}`)
  return run
}
