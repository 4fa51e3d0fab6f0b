import { expect, test } from 'vitest'
import { sha256 } from '../../src/core/hash.ts'
import { inertPaths } from '../../src/gates/inert.ts'
import { tour } from '../../src/gates/render/tour.ts'
import { impactOf } from '../../src/graph/impact.ts'
import { graphOf, sfc, shop } from '../graph/support.ts'
import { changesOf } from '../support/verifier.ts'

const types = 'app/lib/types.ts'
const typed = {
  ...shop,
  [types]: "export interface Line { cents: number }\nexport type Size = string\nexport interface Flags { open: string }\nexport const unit = 'cent'\n",
  'app/lib/index.ts': "export * from './types'\n",
  'app/components/Row.vue': sfc("import type { Flags, Line, Size } from '~/lib'\ndefineProps<Flags & { line: Line, size: Size }>()"),
  'test/unit.test.ts': "import { unit } from '../app/lib/types'\nit('has one', () => expect(unit).toBeTruthy())\n",
  'test/reads.test.ts': "import { readFileSync } from 'node:fs'\nit('reads', () => expect(readFileSync('app/lib/types.ts')).toBeTruthy())\n",
}

test.each([
  ['a member of a prop', 'cents: number', 'cents: number, note?: string', true],
  ['a type that nothing uses', 'export const', 'type Unused = 1\nexport const', true],
  ['the props themselves', 'open: string', 'open: string, shut: string', false],
  ['how a prop is cast', 'Size = string', 'Size = boolean', false],
  ['a value', "'cent'", "'euro'", false],
  ['what is exported', 'export type Size', 'type Size', false],
  ['the syntax', 'cents: number }', 'cents: number', false],
])('an edit to %s changes types alone', (_, from, to, isInert) => {
  const edits = { [types]: typed[types].replace(from, to) }
  const [before, after] = [graphOf(typed), graphOf({ ...typed, ...edits })]
  const inert = inertPaths(before, after, changesOf(edits))
  expect(inert).toEqual(isInert ? [types] : [])
  const { tests } = impactOf(before, after, [types], inert)
  expect(tests).toContain('test/reads.test.ts')
  expect(tests.includes('test/unit.test.ts')).toBe(!isInert)
})

test.each([
  ['a prop whose type comes through #imports', { 'app/components/Row.vue': sfc("import type { Size } from '#imports'\ndefineProps<{ size: Size }>()") }],
  ['an import of the text', { 'test/raw.test.ts': "import text from '../app/utils/size.ts?raw'\n" }],
  ['a glob of the text', { 'test/raw.test.ts': "import.meta.glob('../app/utils/*.ts', { query: '?raw' })\n" }],
  ["a decorator's metadata", { 'app/lib/row.ts': "import type { Size } from '../utils/size'\nexport class Row {\n  @Column() size: Size\n}\n" }],
])('%s can tell an edit to types', (_, user) => {
  const [old, edits] = ['string', 'boolean'].map((type) => ({ 'app/utils/size.ts': `export type Size = ${type}\n` }))
  const inertIn = (files) => inertPaths(graphOf({ ...files, ...old }), graphOf({ ...files, ...edits }), changesOf(edits))
  expect(inertIn(shop)).toEqual(['app/utils/size.ts'])
  expect(inertIn({ ...shop, ...user })).toEqual([])
})

const badge = 'app/components/Badge.vue'
const site = { ...shop, [badge]: sfc(''), ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`app/pages/${name}.vue`, sfc('formatPrice(1)', '<Badge />')])) }
const edited = { [badge]: sfc('', '<b />') }

test.each([
  ['leaves a page to the server once an edited template has mounted', edited, { level: 'quick' }, ['/a', '/b', '/d']],
  ['goes on if a script changed', { [badge]: sfc('onMounted(focus)') }, { level: 'quick' }, ['/a', '/b', '/c', '/d']],
  ['goes on if other code changed too', { ...edited, 'app/utils/price.ts': 'export const formatPrice = String\n' }, { level: 'quick' }, ['/a', '/b', '/c', '/d']],
  ['goes on to a route that was asked for', edited, { level: 'quick', routes: ['/c'] }, ['/a', '/b', '/c', '/d']],
  ['goes on in the full proof', edited, { level: 'full' }, ['/a', '/b', '/c', '/d']],
])('a tour %s', async (_, edits, request, expected) => {
  const [before, after] = [graphOf(site), graphOf({ ...site, ...edits })]
  // The first page hides the component, and the server has trouble with the last.
  const driver = { probe: async ({ url }) => ({ isSoundOnServer: url !== '/d' }), visit: async ({ url }) => ({ url, finalUrl: url, healthy: true, status: 200, findings: [], links: [], mounted: url === '/a' ? {} : { [badge]: sha256(edits[badge]) } }) }
  const candidate = { tree: after.tree, project: after.project, changes: changesOf(edits), graph: async () => after }
  const { stops } = await tour(driver, { base: before, candidate, request, impact: async () => impactOf(before, after, Object.keys(edits)) })
  expect(stops.flatMap(({ visit }) => visit?.url ?? [])).toEqual(expected)
})
