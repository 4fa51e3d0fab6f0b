import { posix } from 'node:path'
import type { CallExpression, Node } from 'oxc-parser'
import { isTestCode, isTestFile } from '../../core/paths.ts'
import type { Plan } from '../../core/plan.ts'
import { calleeOf, nameOf, propertyOf, stringOf } from '../../graph/facts/ast.ts'
import { componentName } from '../../graph/facts/template.ts'
import { memberName } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { maxYieldMs } from '../limits.ts'
import type { Source } from '../source.ts'
import { assertionsIn, strengths } from '../tests/assertions.ts'
import { casesIn } from '../tests/cases.ts'
import type { Occurrence, Rule } from '../types.ts'

const stemOf = (path: string): string => componentName(posix.basename(path).split('.')[0]!)

function sleeps(source: Source): Occurrence[] {
  const { syntax } = source
  const hasFakeTimers = syntax.named('useFakeTimers').length > 0 || syntax.all('MemberExpression').some((node) => syntax.textOf(node).endsWith('mock.timers'))
  const isLong = (delay: Node | undefined) => delay !== undefined && !(delay.type === 'Literal' && Number(delay.value) <= maxYieldMs)
  const waits = syntax.all('CallExpression').filter((call) => {
    const [first, second] = call.arguments
    if (memberName(call.callee) === 'waitForTimeout') return true
    if (hasFakeTimers || !/^((globalThis|window)\.)?setTimeout$/.test(calleeOf(call) ?? '')) return false
    return isLong(syntax.parentOf(call)?.type === 'AwaitExpression' ? first : second)
  })
  const message = 'A real wait makes a test slow and flaky. Use fake timers, or wait for the result itself with `vi.waitFor`.'
  return waits.map((call) => ({ code: 'test-sleeps', key: '', line: source.lineOf(call), message }))
}

function snapshots(source: Source): Occurrence[] {
  const calls = source.syntax.all('CallExpression').filter(({ callee }) => /^to(Match|ThrowErrorMatching)\w*Snapshot$|^toHaveScreenshot$/.test(memberName(callee) ?? ''))
  return calls.map((call) => ({ code: 'test-snapshot', key: '', line: source.lineOf(call), message: 'A snapshot accepts whatever the code does. Assert the values that the criterion names.' }))
}

function emptyTests(source: Source): Occurrence[] {
  return casesIn(source)
    .filter(({ isSuite, body }) => !isSuite && !assertionsIn(source, body).some(({ strength }) => strength > strengths.nothing))
    .map(({ call, title }) => ({ code: 'test-no-assertion', key: title, line: source.lineOf(call), message: `"${title}" has no assertion that can fail. Assert the result.` }))
}

/** The file that a call replaces with a mock. */
function mockedBy({ graph, path }: Source, call: CallExpression): string | undefined {
  const [first, second] = call.arguments
  const name = stringOf(first?.type === 'ImportExpression' ? first.source : first)
  const callee = calleeOf(call) ?? ''
  if (name === undefined) return undefined
  if (callee === 'mockNuxtImport') return graph.appOf(path).autoImports.find((entry) => entry.name === name)?.path
  if (callee === 'mockComponent') return graph.appOf(path).components.find((entry) => entry.name === name)?.path
  if (!/^(vi|jest)\.(mock|doMock)$/.test(callee) || propertyOf(second, 'spy')) return undefined
  const target = graph.resolveImport(path, name)
  return target.kind === 'local' ? target.path : undefined
}

/** The subject is the file that the test is named after, or else the only planned file that it uses. */
function mockedSubjects(source: Source, plan?: Plan): Occurrence[] {
  const { graph, path, syntax } = source
  const mocks = syntax.all('CallExpression').flatMap((call) => [mockedBy(source, call)].flatMap((file) => (file ? { call, file } : [])))
  if (mocks.length === 0 || !isTestFile(path)) return []
  const real = graph.edgesFrom(path).map(({ to }) => to.path).filter((file) => !isTestCode(file) && !mocks.some((mock) => mock.file === file))
  const isPlanned = (file: string) => plan?.targets.some((target) => target.path === file) ?? false
  const isSubject = (file: string) => stemOf(file) === stemOf(path) || (isPlanned(file) && real.length === 0)
  if (real.some(isSubject)) return []
  return mocks
    .filter(({ file }) => isSubject(file))
    .map(({ call, file }) => ({ code: 'test-mocks-subject', key: nameOf(call.arguments[0]) ?? '', line: source.lineOf(call), message: `This mocks ${file}, the code under test. Use the real one, and mock only what it depends on.` }))
}

/** A person's new tests are their own affair, though an old test must not start to mock its subject. */
export const newTests: Rule = ({ files, run }) => {
  const tests = files.filter(({ after }) => after && isTestCode(after.path))
  if (!run) return introduced(tests.filter(({ before }) => before), (source) => mockedSubjects(source))
  return introduced(tests, (source) => [...sleeps(source), ...snapshots(source), ...emptyTests(source), ...mockedSubjects(source, run.plan)])
}
