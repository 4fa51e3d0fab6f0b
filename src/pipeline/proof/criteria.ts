import { type Proofs, proofsFile } from '../../agents/proofs-file.ts'
import type { Diagnostic } from '../../core/diagnostic.ts'
import { isPython } from '../../core/paths.ts'
import type { Criterion, Plan } from '../../core/plan.ts'
import type { ScenarioResult } from '../../core/scenario.ts'
import { type Change, type FileTree, withChanges } from '../../core/tree.ts'
import type { TestResult, Verdict } from '../../core/verdict.ts'
import type { CriterionProof, Proof } from '../../deliver/types.ts'
import { holds } from '../../policy/structure.ts'
import { isParseable } from '../../syntax/parse.ts'
import { isTimeOut } from '../../toolchains/tests/runner.ts'
import type { BaseRun } from './on-base.ts'
import { failsByAssertion } from './python.ts'
import { provesCriterion } from './tags.ts'

interface Sides {
  snapshot: FileTree
  candidate: readonly Change[]
  onBase: BaseRun
  onChange: Pick<Verdict, 'tests' | 'scenarios'>
}

const unloadable = /Cannot find (module|package)|Failed to (resolve import|load url)|does not provide an export/i

function testOnBase(test: TestResult | undefined, plan: Plan): Proof['onBase'] {
  if (test?.status !== 'failed') return test?.status === 'passed' ? 'passed' : 'invalid'
  if (isPython(test.path)) return failsByAssertion(test, plan) ? 'failed' : 'invalid'
  // An unknown name proves nothing, unless it is the very bug that the ticket reports.
  const unknownName = test.error?.name === 'ReferenceError' && plan.kind !== 'fix'
  return unknownName || unloadable.test(test.error?.message ?? '') || isTimeOut(test.error?.message) ? 'invalid' : 'failed'
}

const outcome = (passed: boolean) => (passed ? 'passed' : 'failed')

function proofsOf({ id }: Criterion, plan: Plan, written: Proofs, { snapshot, candidate, onBase, onChange }: Sides): Proof[] {
  const files = new Set(written.tests.map(({ path }) => path))
  // A tag in a file that this run did not write, or on a test that it did not add, belongs to an earlier ticket.
  const isOurs = ({ path, title }: TestResult) => files.has(path) && provesCriterion(title, id) && !snapshot.read(path)?.includes(isPython(path) ? `def ${/(?:^| > )(test\w*)/.exec(title)?.[1]}(` : title.split(' > ').at(-1)!)
  const same = (test: TestResult) => (other: TestResult) => other.path === test.path && other.title === test.title
  const known = [...onChange.tests, ...onBase.tests].filter(isOurs)
  const tests = known.filter((test, index) => known.findIndex(same(test)) === index).map((test): Proof => {
    const after = onChange.tests.filter(same(test))
    const before = onBase.tests.find(same(test))
    const passes = after.length > 0 && after.every(({ status }) => status === 'passed')
    return { kind: 'test', title: test.title, path: test.path, onBase: testOnBase(before, plan), onChange: outcome(passes), baseError: before?.error?.message }
  })
  const scenarios = written.scenarios.filter(({ criterion }) => criterion === id).map(({ title }): Proof => {
    const among = (results: ScenarioResult[]) => results.filter((result) => result.criterion === id && result.title === title)
    const [before] = among(onBase.scenarios)
    const after = among(onChange.scenarios)
    const passes = after.length > 0 && after.every(({ status }) => status === 'passed')
    return { kind: 'scenario', title, onBase: !before || before.status === 'broken' ? 'invalid' : before.status, onChange: outcome(passes), baseError: before?.message }
  })
  const structure = written.structure.filter(({ criterion }) => criterion === id).map((check): Proof => ({
    kind: 'structure',
    title: `${check.present ? '' : 'not: '}${check.relation} ${check.name}`,
    path: check.path,
    onBase: outcome(holds(snapshot, check)),
    onChange: outcome(holds(withChanges(snapshot, candidate), check)),
  }))
  return [...tests, ...scenarios, ...structure]
}

/** What is wrong with the proofs themselves, whatever the change does. */
function weaknessOf({ kept, proof: kind }: Criterion, proofs: Proof[], { problems }: BaseRun): string | undefined {
  // How code is written says nothing about what it does.
  const fitting = proofs.filter((proof) => kind === 'structural' || proof.kind !== 'structure')
  const errors = () => [...fitting.map(({ baseError }) => baseError), ...problems.map(({ message }) => message)].find(Boolean) ?? ''
  if (fitting.length === 0) return `It has no ${kind} proof that ran. ${errors()}`.trim()
  if (kept) return fitting.some(({ onBase }) => onBase === 'passed') ? undefined : `Its proofs should pass on the base too, and none does. ${errors()}`.trim()
  if (fitting.some(({ onBase }) => onBase === 'failed')) return undefined
  if (fitting.every(({ onBase }) => onBase === 'passed')) return 'Its proofs pass without the change.'
  return `Its proofs fail on the base for a reason that proves nothing. ${errors()}`.trim()
}

export function proveCriteria(plan: Plan, written: Proofs, sides: Sides): CriterionProof[] {
  return plan.criteria.map((criterion) => {
    const proofs = proofsOf(criterion, plan, written, sides)
    const weakness = weaknessOf(criterion, proofs, sides.onBase)
    const failing = proofs.some(({ onChange }) => onChange === 'failed') ? 'A proof does not pass on the change.' : undefined
    return { criterion, proofs, gap: weakness ?? failing, weak: weakness !== undefined }
  })
}

/** `failures` are the implementers' to mend and `gaps` the test author's. Failing tests and scenarios are reported by their gates. */
export function criteriaDiagnostics(criteria: CriterionProof[]): { failures: Diagnostic[]; gaps: Diagnostic[] } {
  const failures = criteria.flatMap(({ criterion, proofs }) =>
    proofs
      .filter(({ kind, onChange }) => kind === 'structure' && onChange === 'failed')
      .map(({ path, title }): Diagnostic =>
        isParseable(path!) || isPython(path!)
          ? { gate: 'proof', code: 'structure', path: path!, line: null, test: title, message: `${criterion.id} asks for this, and it is not so.` }
          : { gate: 'proof', code: 'bad-proofs-file', path: proofsFile, line: null, message: `${criterion.id}: a structural check reads only scripts and Vue files, so none can hold of ${path}.` },
      ),
  )
  const gaps = criteria
    .filter(({ weak }) => weak)
    .map(({ criterion, gap }): Diagnostic => ({ gate: 'proof', code: 'weak-proof', path: null, line: null, message: `${criterion.id}: ${gap}` }))
  return { failures, gaps }
}
