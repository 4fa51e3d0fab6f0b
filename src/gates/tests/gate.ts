import { plural } from '../../core/format.ts'
import { isCheckerConfig, isLocked, isManifest, isTestCode, isTestFile } from '../../core/paths.ts'
import type { TestResult } from '../../core/verdict.ts'
import type { SuiteRun } from '../../toolchains/tests/runner.ts'
import { isUnitTest, suiteOf, suitesOf, unitTestsOf } from '../../toolchains/tests/suites.ts'
import { Crash, folderOf } from '../../toolchains/workbench.ts'
import { pathBefore } from '../baseline.ts'
import { blameChange, mustFixPaths } from '../findings.ts'
import type { BaseInput, Gate, GateInput, GateOutcome, Revision } from '../gate.ts'
import { heatedTestFiles } from '../limits.ts'
import { hasRoom } from '../memory.ts'
import { compareProblems, hasRun, missingTests, uncollectedFiles } from './compare.ts'
import { judgeFailures, refuseTimeOuts } from './failures.ts'
import { nameOf, runBaseTests, runTests, type Scope } from './run.ts'
import { settledFiles } from './settled.ts'
import { appSuiteOf } from './setup.ts'

export const toResults = ({ tests }: SuiteRun): TestResult[] => tests.map(({ frames: _frames, ...test }) => test)

const percent = ({ covered, total }: NonNullable<SuiteRun['lines']>) => Math.round((covered / total) * 10_000) / 100

/** Whole suites for the full proof, and whenever the graph cannot see how far a change reaches. */
async function scopeOf(input: GateInput): Promise<Scope> {
  const { base, candidate, request } = input
  const changed = candidate.changes.map(({ path }) => path)
  const impact = await input.impact()
  const files = [...new Set([...changed.filter(isTestFile), ...impact.tests, ...mustFixPaths(input, 'tests'), ...(request.amendedTests ?? [])])]
  const servesTests = (path: string) => isTestCode(path) && !isUnitTest(candidate.tree, path) && !isUnitTest(base.tree, path)
  const farReaching = changed.some((path) => isManifest(path) || isCheckerConfig(path) || servesTests(path))
  if (request.level === 'quick' && !impact.everything && !farReaching && !base.project.config.commands.tests) return { files }
  const places = [base.project.root, ...changed, ...files]
  const dirs = [base, candidate].flatMap((revision) => {
    const suites = suitesOf(revision)
    return places.flatMap((path) => suiteOf(suites, path)?.dir ?? [])
  })
  return { dirs: [...new Set(dirs)].sort(), coverage: request.level === 'full' }
}

async function summaryOf({ candidate }: GateInput, { tests, files, opaque }: SuiteRun): Promise<string> {
  const suites = suitesOf(candidate)
  const runner = await nameOf(candidate, suiteOf(suites, files[0] ?? '') ?? appSuiteOf(candidate))
  if (opaque) return `${runner} succeeded. It wrote no report, so its tests were not compared with the base's.`
  const passed = tests.filter(({ status }) => status === 'passed').length
  return `${runner}: ${passed} of ${plural(tests.filter(hasRun).length, 'test')} passed, in ${plural(files.length, 'file')}`
}

/** The worker that has just run the change can run the base too, unless it would have to start again for that. */
async function baseFor(input: GateInput): Promise<BaseInput> {
  const { candidate, warmBase } = input
  return warmBase && !(await candidate.shape()).layout && !candidate.changes.some(({ path }) => isLocked(path)) ? warmBase : input
}

const smallestOf = ({ tree }: Revision, paths: string[]) => paths.toSorted((a, b) => tree.read(a)!.length - tree.read(b)!.length).slice(0, 1)

const none: GateOutcome = { status: 'not-applicable', summary: 'The repository has no unit tests.' }

export const testsGate: Gate = {
  name: 'tests',

  async warm(input) {
    const { base } = input
    const suites = suitesOf(base)
    const suite = appSuiteOf(base, suites)
    const tests = unitTestsOf(base, suites, suite)
    if (!tests.length && !base.project.config.commands.tests) return none
    // One small file shows that the config loads and the runner reports. If it proves nothing, the whole suite must.
    const files = smallestOf(base, tests)
    const works = ({ tests: results, opaque }: SuiteRun) => opaque || results.some(({ status }) => status === 'passed')
    if (!works(await runBaseTests(input, { files }))) {
      const whole = await runBaseTests(input, { dirs: [suite.dir], coverage: true })
      if (!whole.files.length && !whole.opaque) return none
      if (!works(whole)) throw new Error(`no test passes on the base${firstCause(whole)}`)
    }
    return { status: 'checked', summary: `${await nameOf(base, suite)} on ${plural(tests.length, 'test file')}` }
  },

  coolsOn: 'layout',
  async heat(input) {
    const { candidate } = input
    const suites = suitesOf(candidate)
    const suite = appSuiteOf(candidate, suites)
    // Folders tend to stand for environments, each of which has its own modules to compile.
    const folders = [...Map.groupBy(unitTestsOf(candidate, suites, suite), folderOf).values()].slice(0, heatedTestFiles)
    if (suite.runner.package === 'vitest') await runTests(input, candidate, { files: folders.flatMap((paths) => smallestOf(candidate, paths)) })
  },

  async check(input) {
    const { candidate } = input
    const scope = await scopeOf(input)
    const onBase = async (files = scope.files) => runBaseTests(await baseFor(input), { ...scope, files: files?.map((path) => pathBefore(candidate, path)) })
    // A whole suite is always compared, and would take as long again. Its tests may listen on a fixed port.
    if (!candidate.isWarm && scope.dirs && input.sandbox.guarantees.includes('own-loopback') && hasRoom(2)) onBase().catch(() => {})
    let after: SuiteRun
    try {
      after = await runTests(input, candidate, scope)
    } catch (error) {
      return blameChange('tests', error, onBase)
    }
    const uncollected = uncollectedFiles(input, after)
    if (after.opaque) {
      if (uncollected.length) throw new Error(`the test command wrote no report to $MERGEPROOF_REPORT, so nothing shows that ${uncollected[0]?.path} ran`)
      // Code that ends the process early leaves a good exit code and no report.
      const reportsOnBase = await onBase().then(({ opaque }) => !opaque, () => false)
      if (reportsOnBase) return blameChange('tests', new Crash('the test command writes no report to $MERGEPROOF_REPORT'), onBase)
      return { status: 'checked', summary: await summaryOf(input, after) }
    }

    const settled = scope.files ? await settledFiles(input, after) : []
    const rest = await onBase(scope.files?.filter((path) => !settled.includes(path)))
    const before = { ...rest, tests: [...rest.tests, ...after.tests.filter(({ path }) => settled.includes(path))] }
    const [problems, failures] = [compareProblems(input, before, after), await judgeFailures(input, before, after)]
    const diagnostics = [...problems.diagnostics, ...failures.diagnostics, ...missingTests(input, before, after), ...uncollected]
    const found = { diagnostics, reported: [...problems.reported, ...failures.reported], tests: toResults(after) }
    if (!diagnostics.length && input.sandbox.emulated) refuseTimeOuts(found.reported, before)
    if (!diagnostics.length && !after.tests.some(({ status }) => status === 'passed')) {
      if (!scope.dirs) return { ...found, status: 'not-applicable', summary: 'No working test is affected by the change.' }
      if (after.files.length || after.problems.length) throw new Error(`no test passes, with the change or without it${firstCause(after)}`)
      return none
    }
    const coverage = before.lines && after.lines && { base: percent(before.lines), change: percent(after.lines), covered: { base: before.lines.covered, change: after.lines.covered } }
    return { ...found, status: 'checked', summary: await summaryOf(input, after), coverage }
  },
}

function firstCause({ problems, tests }: SuiteRun): string {
  const message = problems[0]?.message ?? tests.find(({ error }) => error)?.error?.message
  return message ? `: ${message}` : ''
}
