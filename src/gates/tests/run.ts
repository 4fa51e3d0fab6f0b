import { pytest } from '../../toolchains/python/pytest.ts'
import { toolName } from '../../toolchains/python/tools.ts'
import { broughtVitest, coverageMounts, runnerMounts } from '../../toolchains/tests/brought.ts'
import { withoutSource } from '../../toolchains/tests/report.ts'
import { isTimeOut, type SuiteRun } from '../../toolchains/tests/runner.ts'
import { type Suite, suiteOf, suitesOf, unitTestsOf, unknownRunner } from '../../toolchains/tests/suites.ts'
import { findVitest, vitest } from '../../toolchains/tests/vitest.ts'
import { Crash, findInstalled, type Workbench } from '../../toolchains/workbench.ts'
import type { BaseInput, Revision } from '../gate.ts'
import { withBench } from '../revision.ts'

/** `dirs` are places whose whole suites run. */
export interface Scope {
  dirs?: string[]
  files?: string[]
  coverage?: boolean
  /** For each suite. */
  timeoutMs?: number
}

export async function nameOf(revision: Revision, { dir, runner }: Suite): Promise<string> {
  const { installedDir } = await revision.environment()
  if (runner === pytest) return toolName(installedDir, 'pytest')
  const installed = runner === vitest ? findVitest(installedDir, dir) : runner.package && findInstalled(installedDir, dir, runner.package)
  return installed && runner !== broughtVitest ? `${runner.name} ${installed.version}` : runner.name
}

export async function withSuite<Result>({ sandbox }: BaseInput, revision: Revision, { dir, runner }: Suite, { coverage, timeoutMs }: Scope, use: (bench: Workbench) => Promise<Result>) {
  const sources = { ...revision, installedDir: (await revision.environment()).installedDir }
  const mounts = runner === broughtVitest ? await runnerMounts(sandbox, sources) : runner === vitest && coverage ? await coverageMounts(sandbox, sources, dir) : []
  try {
    return await withBench(revision, { mounts, timeoutMs, spare: `tests ${dir}`, resident: { gate: 'tests', name: `tests ${dir}`, restartOn: 'layout', locked: true } }, use)
  } catch (error) {
    throw error instanceof Crash ? new Crash(withoutSource(error.message)) : error
  }
}

/** Coverage slows tests down and has faults of its own. A run that shows either is done again without it. */
async function runSuite(input: BaseInput, revision: Revision, suite: Suite, { files, coverage = false, timeoutMs }: Scope): Promise<SuiteRun> {
  const run = (measure: boolean) => withSuite(input, revision, suite, { coverage: measure, timeoutMs }, (bench) => suite.runner.run(bench, suite.dir, { files, coverage: measure }))
  if (!coverage || !suite.runner.package) return run(false)
  const measured = await run(true).catch(() => undefined)
  const messages = [...(measured?.problems ?? []), ...(measured?.tests.map(({ error }) => error) ?? [])].map((error) => error?.message ?? '')
  return measured && !messages.some((message) => /coverage/i.test(message) || isTimeOut(message)) ? measured : { ...(await run(false)), lines: undefined }
}

/** No test can leave a file behind for the next run: its box is fresh, or is swept. */
export async function runTests(input: BaseInput, revision: Revision, { dirs = [], files = [], coverage, timeoutMs }: Scope): Promise<SuiteRun> {
  const suites = suitesOf(revision)
  const runs: SuiteRun[] = []
  for (const suite of suites) {
    const whole = dirs.some((dir) => suiteOf(suites, dir) === suite)
    const own = files.filter((path) => revision.tree.mode(path) && suiteOf(suites, path) === suite)
    if (!whole && !own.length) continue
    if (suite.runner === broughtVitest) {
      if (!unitTestsOf(revision, suites, suite).length) continue
      const other = unknownRunner(revision)
      if (other) throw new Error(`Mergeproof has no adapter for ${other}. Set \`commands.tests\` in mergeproof.yaml`)
    }
    const run = await runSuite(input, revision, suite, { files: whole ? undefined : own, coverage, timeoutMs })
    const asked = (path: string | null) => !path || (suiteOf(suites, path) === suite && (whole || own.includes(path)))
    runs.push({ ...run, files: run.files.filter(asked), tests: run.tests.filter(({ path }) => asked(path)), problems: run.problems.filter(({ path }) => asked(path)) })
  }
  const measured = runs.flatMap(({ lines }) => lines ?? [])
  const sum = (part: 'covered' | 'total') => measured.reduce((total, lines) => total + lines[part], 0)
  return {
    files: runs.flatMap((run) => run.files),
    tests: runs.flatMap((run) => run.tests),
    problems: runs.flatMap((run) => run.problems),
    lines: measured.length === runs.length && sum('total') ? { covered: sum('covered'), total: sum('total') } : undefined,
    opaque: runs.some((run) => run.opaque),
  }
}

export function runBaseTests(input: BaseInput, { dirs = [], files = [], coverage = false }: Scope): Promise<SuiteRun> {
  const scope = { dirs, files: files.filter((path) => input.base.tree.mode(path)).sort(), coverage }
  return input.cached(['tests', scope], () => runTests(input, input.base, scope))
}
