import type { Diagnostic } from '../../core/diagnostic.ts'
import { isTimeOut, type SuiteRun, type TestOutcome } from '../../toolchains/tests/runner.ts'
import { type Comparison, pathBefore } from '../baseline.ts'
import { mustFixPaths } from '../findings.ts'
import type { GateInput } from '../gate.ts'
import { rerunsOfFailures, rerunsOfNewTests, rerunsOnBase } from '../limits.ts'
import { carriedOver, failureOf, hasFailed, hasRun, idOf, pairUp } from './compare.ts'
import { runTests } from './run.ts'

/** Runs the files of `tests` up to `times` times, until each test has shown what `shown` looks for. Returns those that did. */
async function rerun(tests: TestOutcome[], times: number, run: (files: string[]) => Promise<TestOutcome[]>, shown: (namesakes: TestOutcome[]) => boolean) {
  const found = new Map<string, TestOutcome[]>()
  for (let round = 0; round < times; round++) {
    const open = tests.filter((test) => !found.has(idOf(test)))
    if (!open.length) break
    const results = Map.groupBy(await run([...new Set(open.map(({ path }) => path))]), idOf)
    for (const id of open.map(idOf)) if (results.has(id) && shown(results.get(id)!)) found.set(id, results.get(id)!)
  }
  return found
}

const failureId = (test: TestOutcome) => idOf(test) + test.error?.message.replace(/\d+/g, '0')
const allPass = (tests: TestOutcome[]) => tests.every(({ status }) => status === 'passed')
const oneFails = (tests: TestOutcome[]) => tests.some(hasFailed)

/** Under emulation a sound test may time out on the base, and would then excuse a change that breaks it. */
export function refuseTimeOuts(excused: Diagnostic[], before: SuiteRun): void {
  const late = excused.find(({ message, test }) => isTimeOut(message) || before.tests.some(({ title, error }) => title === test && isTimeOut(error?.message)))
  if (late) throw new Error(`${late.test ?? late.path ?? 'a test'} timed out under emulation, so nothing shows that the change keeps it working. Raise MERGEPROOF_VM_SLOWDOWN or the test's own limit`)
}

/** Decides which failures are the change's doing. A test that fails only sometimes is excused only if it does so on the base too. */
export async function judgeFailures(input: GateInput, before: SuiteRun, after: SuiteRun): Promise<Comparison> {
  const { base, candidate, request } = input
  const onCandidate = async (files: string[]) => (await runTests(input, candidate, { files })).tests
  const onBase = async (files: string[]) => carriedOver(input, await runTests(input, base, { files: files.map((path) => pathBefore(candidate, path)) }))

  const mustPass = [...(request.amendedTests ?? []), ...mustFixPaths(input, 'tests')]
  const old = carriedOver(input, before).filter((test) => hasRun(test) && !mustPass.includes(test.path))
  const oldIds = new Set(old.map(idOf))
  const isOld = (test: TestOutcome) => oldIds.has(idOf(test))
  const { paired, alone } = pairUp(after.tests.filter(hasFailed), old.filter(hasFailed), idOf)
  // The base's result is cached, and may be of a busy moment. It stands without a second look only for the same failure, and not for a time-out.
  const sure = old.filter((test) => hasFailed(test) && !isTimeOut(test.error?.message))
  const passOnBase = await rerun(pairUp(paired, sure, failureId).alone, 1, onBase, allPass)
  const { stillFailing = [], broken = [] } = Object.groupBy(paired, (test) => (passOnBase.has(idOf(test)) ? 'broken' : 'stillFailing'))
  const failing = [...alone, ...broken]

  const unsteady = await rerun(failing.filter(isOld), rerunsOfFailures[request.level], onCandidate, allPass)
  const flakyOnBase = await rerun(failing.filter((test) => unsteady.has(idOf(test))), rerunsOnBase, onBase, oneFails)
  const { excused = [], blamed = [] } = Object.groupBy(failing, (test) => (flakyOnBase.has(idOf(test)) ? 'excused' : 'blamed'))

  const repeats = request.level === 'full' && !blamed.length ? rerunsOfNewTests : 0
  const newlyFlaky = await rerun(after.tests.filter((test) => test.status === 'passed' && !isOld(test)), repeats, onCandidate, oneFails)
  const flaky = (test: TestOutcome) => failureOf(test, 'test-flaky', 'This test passes only sometimes. ')
  return {
    diagnostics: [...blamed.map((test) => (unsteady.has(idOf(test)) ? flaky(test) : failureOf(test))), ...[...newlyFlaky.values()].flat().filter(hasFailed).map(flaky)],
    reported: [...stillFailing.map((test) => failureOf(test)), ...excused.map(flaky)],
  }
}
