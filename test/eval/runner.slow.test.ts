import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { blindTests, create, discountCode, patch, plan, rightFormula, ticket } from '../pipeline/shop.ts'
import { createRepo, git, projectRoot, scratch, writeFiles } from '../support/repo.ts'

const node = (script, ...args) =>
  new Promise((resolve) => execFile('node', [join(projectRoot, 'eval', script), ...args], (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })))

const hiddenTest = (expected) => `import { expect, it } from 'vitest'
import { discount } from '../src/discount'
it('discounts', () => expect(discount(200, { percent: 50 })).toBe(${expected}))
`
const contract = create('src/coupon.ts', 'export interface Coupon {\n  percent: number\n}')

/** Two tasks with one ticket. The second's hidden test wants what the replies do not give. */
function writeTasks() {
  const dir = scratch()
  for (const [name, expected] of [['met', 100], ['unmet', 7]]) {
    writeFiles(join(dir, 'tasks', name), {
      'task.yaml': JSON.stringify({ version: 1, app: join(projectRoot, 'test/fixtures/shop'), category: 'shop', command: 'vitest run test/hidden.test.ts' }),
      'ticket.md': ticket,
      'reference.txt': discountCode(rightFormula),
      'hidden/test/hidden.test.ts': hiddenTest(expected),
    })
  }
  const answer = (replies) => {
    for (const name of ['met', 'unmet']) writeFiles(join(dir, 'exchange', name), Object.fromEntries(Object.entries(replies).map(([role, text]) => [`${role}-1.reply.md`, text])))
  }
  const flags = ['--tasks', join(dir, 'tasks'), '--out', join(dir, 'out'), '--model', `exchange:${dir}/exchange`, '--once']
  return { answer, evaluate: (command) => node('main.ts', command, ...flags) }
}

it('parks runs that wait, resumes them, and counts a false ship', async () => {
  const { answer, evaluate } = writeTasks()
  expect((await evaluate('run')).stdout).toContain('- waiting: met, unmet')
  answer({
    planner: JSON.stringify({ plan }),
    contract,
    backend: discountCode(rightFormula),
    frontend: patch('src/label.ts', 'export function label(', "export const banner = (cents: number): string => (cents === 0 ? 'Free' : label(cents))\n\nexport function label("),
    tester: blindTests(),
  })
  const { stdout, stderr } = await evaluate('run')
  expect(stdout, stderr).toContain('| shop | 1/2 (50%) | 1/2 (50%) | 1 | 0 |')
  expect(stdout).toContain('- false ship: unmet')
})

it('grades the baseline by the same hidden tests', async () => {
  const { answer, evaluate } = writeTasks()
  expect((await evaluate('baseline')).stdout).toContain('- waiting: met, unmet')
  answer({ backend: contract + discountCode(rightFormula) })
  expect((await evaluate('baseline')).stdout).toContain('| shop | 1/2 (50%) | 1/2 (50%) | 1 | 0 | - | 2/2 (100%) |')
})

it('names a task whose reference change fails its hidden tests', async () => {
  const { code, stdout } = await writeTasks().evaluate('check')
  expect(stdout).toMatch(/^sound met:.*\nUNSOUND unmet: fails on the reference/)
  expect(code).toBe(1)
})

it('makes a sound task of a commit', async () => {
  const [repo, out] = [createRepo({ from: 'test/fixtures/shop' }), scratch()]
  writeFiles(repo, { 'src/discount.ts': 'export const discount = (cents: number) => cents / 2\n', 'test/discount.test.ts': hiddenTest(100) })
  git(repo, 'add', '-A')
  git(repo, 'commit', '-qm', 'Halve the price')
  await node('from-commits.ts', '--repo', repo, '--out', out, 'HEAD')
  expect(await node('main.ts', 'check', '--tasks', out)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^sound /) })
})
