import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { toChanges } from '../../src/core/tree.ts'
import { scenarioDiagnostics } from '../../src/gates/render/scenarios.ts'
import { blame } from '../../src/pipeline/proof/blame.ts'
import { criteriaDiagnostics } from '../../src/pipeline/proof/criteria.ts'
import { git } from '../support/repo.ts'
import { blindTests, openShop, patch } from './shop.ts'

it('ships a draft when the test author leaves a gap open, and lets no hook rewrite a test', async () => {
  const hook = "sed -i 's/toBe(900)/toBeTruthy()/; s/backendMarker/formatted/' test/*.ts src/*.ts"
  const shop = await openShop({ tester: [blindTests().replace('[C2] ', ''), 'I cannot prove that.'] }, { files: { '.husky/pre-commit': hook } })

  const { json: run, stderr } = await shop.run()

  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 1, draft: ['It leaves C2 unproven.'] })
  expect(git(shop.repo, 'show', `${run.branch}:test/coupon.test.ts`)).toContain('toBe(900)')
  expect(git(shop.repo, 'show', `${run.branch}:src/discount.ts`)).toContain('formatted')
})

it('lets a waiver of lint cover a failing hook, and says that it failed', async () => {
  const shop = await openShop({}, { files: { '.husky/pre-commit': 'test ! -e src/discount.ts' } })

  const { json: run, stderr } = await shop.run('--waive', 'lint')

  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 0, draft: ['It waives lint.'] })
  expect(readFileSync(run.report, 'utf8')).toContain('pre-commit (failed)')
})

it('has the test author amend an old test whose types the contract breaks, for no repair', async () => {
  const files = {
    'src/coupon.ts': 'export interface Coupon {\n  code?: string\n}\n',
    'test/old.test.ts': "import { expect, it } from 'vitest'\nimport type { Coupon } from '../src/coupon'\n\nconst coupon: Coupon = { code: 'A' }\n\nit('has a code', () => expect(coupon.code).toBe('A'))\n",
  }
  const contract = [patch('src/coupon.ts', '  code?: string', '  code?: string\n  percent: number')]
  const amendment = patch('test/old.test.ts', "const coupon: Coupon = { code: 'A' }", "const coupon: Coupon = { code: 'A', percent: 0 }")
  const shop = await openShop({ contract, tester: [blindTests() + amendment] }, { files })

  const { json: run, stderr } = await shop.run()

  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 0, draft: ['It amends existing tests: test/old.test.ts.'] })
  expect(shop.prompts.tester[0]).toMatch(/Amend test\/old.test.ts.*'percent' is missing/)
})

it("passes a type error in a sound test on to the repairer, without the test's source", async () => {
  const shop = await openShop({
    frontend: [patch('src/label.ts', 'export function', "export const banner = (cents: string): string => (Number(cents) === 0 ? 'Free' : label(Number(cents)))\n\nexport function")],
    tester: [undefined, 'The tests follow the plan.'],
    repairer: [patch('src/label.ts', '(cents: string)', '(cents: number)')],
  })

  const { json: run, stderr } = await shop.run()

  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 1, draft: [] })
  expect(shop.prompts.repairer[0]).toContain('TS2345')
  expect(shop.prompts.repairer[0]).not.toMatch(/testerMarker|toBe/)
})

const authorsOf = (diagnostics, scenarios = []) => blame(diagnostics, { plan: { criteria: [{ id: 'C1' }, { id: 'C2', kept: true }] }, proofs: toChanges({ 'proofs.yaml': '' }), contract: [] }, { scenarios }).map(({ author }) => author)

it.each([['broken', 'tester'], ['failed', 'repairer']])('gives a broken scenario that is %s on the base to the %s', (status, author) => {
  const scenario = { criterion: 'C1', title: 'pays' }
  expect(authorsOf(scenarioDiagnostics([{ ...scenario, status: 'broken' }]), [{ ...scenario, status }])).toEqual([author])
})

it.each([['C2', true, ['tester']], ['C2', false, ['repairer']], ['C1', true, ['repairer', 'tester']]])('gives a scenario of %s that fails on both sides, queried: %s, to %j', (criterion, queried, authors) => {
  const failed = [{ criterion, title: 'pays', status: 'failed' }]
  const { gaps } = criteriaDiagnostics([{ criterion: { id: criterion }, proofs: [], weak: queried }])
  expect(authorsOf([...scenarioDiagnostics(failed), ...gaps], failed)).toEqual(authors)
})

it.each([['locales/en.json', 'tester'], ['app/app.vue', 'repairer']])('gives a failed structural check of %s to the %s', (path, author) => {
  const { failures } = criteriaDiagnostics([{ criterion: { id: 'C1' }, proofs: [{ kind: 'structure', title: 'declares a', path, onChange: 'failed' }] }])
  expect(authorsOf(failures)).toEqual([author])
})
