import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { compareFindings } from '../../src/gates/baseline.ts'
import { parseFindings } from '../../src/toolchains/findings.ts'
import { changesOf } from '../support/verifier.ts'

const at = (line, path = 'a.ts', message = 'Bad.') => ({ gate: 'types', code: 'TS1', path, line, message })

function introduced(text, edits, before, after, request = {}) {
  const tree = withChanges(emptyTree, toChanges({ 'a.ts': text }))
  const changes = changesOf(edits)
  return compareFindings({ base: { tree, changes: [] }, candidate: { tree: withChanges(tree, changes), changes }, request }, before, after).diagnostics
}

test('a copy of an old finding is new, and the copy is the one blamed', () => {
  expect(introduced('x\nbad\ny', { 'a.ts': 'bad\nx\nbad\ny' }, [at(2)], [at(1), at(3)])).toEqual([at(1)])
})

test('mending one finding does not pay for the same one elsewhere', () => {
  expect(introduced('bad1\nx\ny\nok', { 'a.ts': 'good\nx\ny\nbad2' }, [at(1)], [at(4)])).toEqual([at(4)])
})

test('an old finding stays old when its line is edited, moved, indented or given CRLF', () => {
  expect(introduced('x\nbad(1)\ny', { 'a.ts': 'x\nbad(2)\ny' }, [at(2)], [at(2)])).toEqual([])
  expect(introduced('bad\nx\ny\nz\n', { 'a.ts': 'x\r\ny\r\nz\r\n  bad\r\n' }, [at(1)], [at(4)])).toEqual([])
})

test('a rename is followed, in messages too', () => {
  const edits = { 'b.ts': { from: 'a.ts', text: 'new\nbad' } }
  expect(introduced('bad', edits, [at(1, 'a.ts', 'In a.ts.')], [at(2, 'b.ts', 'In b.ts.')])).toEqual([])
})

test('a finding that must be fixed has no excuse', () => {
  expect(introduced('bad', {}, [at(1)], [at(1)], { mustFix: [{ gate: 'types', path: 'a.ts', code: 'TS1' }] })).toEqual([at(1)])
})

test('wherever lines are inserted, exactly the inserted findings are new', async () => {
  const line = fc.record({ bad: fc.boolean(), inserted: fc.boolean() })
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (drawn) => {
      const after = drawn.map((each, index) => ({ ...each, text: `line ${index}` }))
      const before = after.filter(({ inserted }) => !inserted)
      const text = (lines) => lines.map((each) => each.text).join('\n')
      const findings = (lines, keep = () => true) => lines.flatMap((each, index) => (each.bad && keep(each) ? [at(index + 1)] : []))
      expect(introduced(text(before), { 'a.ts': text(after) }, findings(before), findings(after))).toEqual(findings(after, ({ inserted }) => inserted))
    }),
    { seed: 1 },
  )
})

test("a finding's place survives any file name in each tool's output", async () => {
  const name = fc.array(fc.constantFrom('[id]', '(group)', 'a b', '[...slug]', 'é', '~x'), { minLength: 1, maxLength: 3 }).map((parts) => `${parts.join('/')}.vue`)
  await fc.assert(
    fc.property(name, fc.integer({ min: 1, max: 9999 }), (path, line) => {
      const outputs = [
        `${path}(${line},2): error TS2322: Bad.`,
        `${path}:${line}:2 - error TS2322: Bad.`,
        `/repo/web/${path}\n  ${line}:2  error  Bad.  some/rule`,
        `${path}:${line}:2: Bad.`,
        `::error title=rule,file=${path},line=${line},col=2::Bad.`,
      ]
      for (const output of outputs) expect(parseFindings(output, 'web')).toMatchObject([{ path: `web/${path}`, line, column: 2, message: 'Bad.' }])
    }),
    { seed: 1 },
  )
})
