import { expect, it } from 'vitest'
import { implementerAssignment } from '../../src/agents/implementer.ts'
import { makePlan } from '../../src/agents/planner.ts'
import { readProofs } from '../../src/agents/proofs-file.ts'
import { showReads } from '../../src/agents/reads.ts'
import { planDraftSchema } from '../../src/core/plan.ts'
import { emptyTree, toChanges } from '../../src/core/tree.ts'
import { canMountComponents } from '../../src/gates/tests/setup.ts'
import { stubsFor } from '../../src/pipeline/proof/stubs.ts'
import { graphOf, shop } from '../graph/support.ts'
import { plan as draft } from './shop.ts'

const graph = graphOf(shop)
const ticket = { title: 'Orders', body: '', criteria: [], attachments: [] }

function promptFor(...paths) {
  const targets = paths.map((path) => ({ path, action: 'patch', owner: 'frontend', purpose: '' }))
  const plan = planDraftSchema.parse({ ...draft, targets, contract: [{ path: 'server/utils/orders.ts', purpose: '' }] })
  const { system, parts } = implementerAssignment('frontend', { ticket, plan, project: graph.project, graph })
  return [system, ...parts].join('\n')
}

it("gives an owner the server's rules and contract only if it has a target there", () => {
  const server = ['check access before touching data', 'Server routes:', 'export const findOrder']
  expect(server.filter((text) => promptFor('app/pages/about.vue').includes(text))).toEqual([])
  expect(server.filter((text) => promptFor('app/pages/about.vue', 'server/api/orders/[id].delete.ts').includes(text))).toEqual(server)
})

it('shows the author of a new file the signatures that the plan names, and no seed data', () => {
  const seeded = graphOf({ ...shop, 'server/seed.ts': 'export const seedMarker = 1\n' })
  const targets = [{ path: 'server/api/new.get.ts', action: 'create', owner: 'backend', purpose: 'Answer with findOrder, as formatPrice would.' }]
  const plan = planDraftSchema.parse({ ...draft, targets, contract: [], reads: ['server/seed.ts'] })
  const prompt = implementerAssignment('backend', { ticket, plan, project: seeded.project, graph: seeded }).parts.join()
  expect(prompt).toContain('findOrder = (id?: string)')
  expect(prompt).not.toMatch(/seedMarker|cents: number\): string \{/)
})

it('shows only the signatures of reads that do not fit', () => {
  const reads = ['app/stores/cart.ts', 'app/utils/price.ts', 'app/components/cart/LineItem.vue', 'test/price.test.ts']
  expect(showReads(graph, reads, 1000)).toMatch(/formatterInTheBody.*secretState/s)
  const short = showReads(graph, reads, 70)
  expect(short).toMatch(/const total.*formatPrice\(cents: number\).*<CartLineItem>.*cents: number/s)
  expect(short).not.toMatch(/formatterInTheBody|secretState|hiddenExpectation/)
})

it("outlines a file that is named with a line, and never a test's symbol", () => {
  const withHelper = graphOf({ ...shop, 'test/helpers.ts': 'export const expectedTotal = 990\n' })
  const shown = showReads(withHelper, ['app/stores/cart.ts', 'app/utils/price.ts:2', 'expectedTotal'], 45)
  expect(shown).toContain('formatPrice(cents: number)')
  expect(shown).not.toContain('990')
})

it("insists on the plan's schema once a reply has missed its format", async () => {
  const replies = ['{"look": ["formatPrice"]}', '{"plan": 7}', '{"questions": ["Which?"]}']
  const asked = []
  const ask = async ({ spelledOut }) => replies[asked.push(spelledOut) - 1]
  expect(await makePlan(ask, { ticket, project: graph.project, graph, history: [] })).toEqual({ questions: ['Which?'] })
  expect(asked).toEqual([true, true, false])
})

it.each([
  [{}, true],
  [{ vitest: '^3' }, false],
  [{ 'vitest': '^3', '@vue/test-utils': '^2' }, true],
])('knows whether a Nuxt app with %j can mount components', (devDependencies, can) => {
  expect(canMountComponents(graphOf({ ...shop, 'package.json': JSON.stringify({ dependencies: { nuxt: '^4' }, devDependencies }) }))).toBe(can)
})

it('writes out `!chars`, and refuses a length that is none', () => {
  const read = (length) => readProofs(toChanges({ 'proofs.yaml': `scenarios: [{criterion: C1, title: a, steps: [{request: /a, body: {text: !chars ${length}}, status: 400}]}]` }))
  expect(read(501).scenarios[0].steps[0].body.text).toHaveLength(501)
  for (const length of ['many', -1, 1e9]) expect(read(length).problems).toMatchObject([{ code: 'bad-proofs-file' }])
})

it('puts no stand-in where a framework would load it as its settings', () => {
  const files = ['i18n.config.ts', 'app/router.options.ts', 'app/plugins/a.ts'].map((path) => ({ path, exports: ['default'] }))
  expect(stubsFor(emptyTree, files).map(({ path }) => path)).toEqual(['app/plugins/a.ts'])
})
