import { describe, expect, it } from 'vitest'
import { holds } from '../../src/policy/structure.ts'
import { codes, component, manifest, treeOf } from './support.ts'

const target = (path, fields) => ({ path, action: 'patch', owner: 'backend', purpose: '', ...fields })

describe('locks', () => {
  const base = { 'test/old.test.ts': '', 'db/migrations/0001.sql': 'select 1' }

  it.each(['test/old.test.ts', 'test/__snapshots__/new.snap', 'app/eslint.config.js', 'tsconfig.json', '.github/workflows/ci.yml', 'package-lock.json', 'db/migrations/0001.sql'])('%s is locked in a run alone', (path) => {
    expect(codes({ [path]: '{}' }, { base, plan: {} })).toEqual(['locked-file'])
    expect(codes({ [path]: '{}' }, { base })).toEqual([])
  })

  it('leaves open a text that is only named like a requirements file', () => {
    expect(codes({ 'product-requirements.txt': 'Prose.' }, { base, plan: {} })).toEqual([])
  })

  it('opens what the plan names', () => {
    const plan = { outdatedTests: [{ path: 'test/old.test.ts', reason: '' }], dependencies: [{ name: 'dayjs' }] }
    expect(codes({ 'test/old.test.ts': '{}', 'package.json': manifest({ private: true }), 'db/migrations/0002.sql': '' }, { base, plan })).toEqual([])
  })

  it("keeps an author to its own files", () => {
    const options = { plan: {}, writable: (path) => path.startsWith('app/') }
    expect(codes({ 'server/api/a.ts': '' }, options)).toEqual(['write-scope'])
    expect(codes({ 'app/utils/a.ts': '' }, options)).toEqual([])
  })
})

describe("the plan's invariants", () => {
  const path = 'server/api/a.ts'
  const check = (body, guard = 'requireUser') => codes({ [path]: `export default defineEventHandler(async (event) => { ${body} })` }, { plan: { targets: [target(path, { mustCall: [guard] })] } })

  it.each([
    '// await requireUser(event)\n',
    'const guard = requireUser',
    'requireUser(event)',
    'void requireUser(event)',
    'try { await requireUser(event) } catch {}',
    'await requireUser(event).catch(() => null)',
    'if (false) await requireUser(event)',
    'return list(); await requireUser(event)',
    'requireAdmin(event)',
  ])('refuses %j', (body) => {
    expect(check(body)).toEqual(['missing-call'])
  })

  it.each([
    'await requireUser(event)',
    'await requireAdmin(event)',
    'return requireUser(event).then(list)',
    'await Promise.all([requireUser(event), list()])',
    'try { await requireUser(event); list() } catch { log() }',
    'try { await requireUser(event) } catch { throw createError({ status: 404 }) }',
  ])('accepts %j', (body) => {
    expect(check(body, 'await requireUser(event)')).toEqual([])
  })

  it('cannot be shed by putting the code at another path', () => {
    expect(codes({ 'server/api/a/index.ts': 'export default defineEventHandler(() => 1)' }, { plan: { targets: [target(path, { mustCall: ['requireUser'] })] } })).toEqual(['missing-call'])
  })

  it('needs no await for a guard that is not async', () => {
    expect(check('checkOrigin(event)', 'checkOrigin')).toEqual([])
  })

  it('lets the plan drop a handler', () => {
    const page = 'app/pages/index.vue'
    const drop = (summary) => codes({ [page]: component('', '<p class="a" />') }, { base: { [page]: component('', '<p class="a" @dblclick="open" />') }, plan: { summary } })
    expect(drop('Restyle the row')).toEqual(['dropped-handler'])
    expect(drop('Remove the dblclick shortcut')).toEqual([])
  })
})

describe('new tests', () => {
  const exact = 'expect(price(150)).toBe(1.5)'
  const file = (body, head = '') => ({ 'test/price.test.ts': `${head}\nit('divides', async () => { ${body} })` })

  it.each([
    ['test-sleeps', file(`await new Promise((done) => setTimeout(done, 50)); ${exact}`), file(`await new Promise((done) => setTimeout(done, 0)); ${exact}`)],
    ['test-sleeps', file(`setTimeout(go, 50); ${exact}`), file(`vi.useFakeTimers(); setTimeout(go, 50); ${exact}`)],
    ['test-no-assertion', file('price(150)'), file(`await vi.waitFor(() => ${exact})`)],
    ['test-no-assertion', file('expect(true).toBe(true)'), file("await expect(load()).rejects.toThrow('No')")],
    ['test-snapshot', file('expect(price(150)).toMatchInlineSnapshot()'), file('expect(order()).toMatchObject({ id: 1 })')],
    ['test-mocks-subject', file(exact, "mockNuxtImport('price', () => () => 1.5)"), file(exact, "mockNuxtImport('useRoute', () => () => ({}))")],
  ])('%s, case %#', (code, faulty, sound) => {
    expect(codes(faulty, { plan: {} })).toEqual([code])
    expect(codes(sound, { plan: {} })).toEqual([])
    expect(codes(faulty)).toEqual([])
  })

  it('may import the packages that Mergeproof brings, which sources may not', () => {
    const imports = "import 'vitest'\nimport '@vue/test-utils'\nimport '@nuxt/test-utils/runtime'"
    const options = { plan: {}, toolPackages: ['vitest', '@vue/test-utils', '@nuxt/test-utils'] }
    expect(codes(file(exact, imports), options)).toEqual([])
    expect(codes(file(exact, imports), { plan: {} })).toEqual(['undeclared-import'])
    expect(codes({ 'app/utils/a.ts': imports }, options)).toContain('undeclared-import')
  })
})

describe('structural checks', () => {
  const tree = treeOf({
    'a.vue': component("import { save as store } from './api'\n// load()\nfunction send() { store() }", '<nuxt-link aria-label="Home" @click.prevent="send">Button</nuxt-link>'),
    'broken.ts': 'const (',
  })

  it.each([['renders', 'NuxtLink', 'Button'], ['calls', 'save', 'load'], ['imports', 'api', 'vue'], ['declares', 'send', 'save'], ['attribute', '@click.prevent', '@click.stop']])('%s %s, and not %s', (relation, name, other) => {
    expect([name, other].map((each) => holds(tree, { path: 'a.vue', relation, name: each, present: true }))).toEqual([true, false])
  })

  it('proves no absence in a file that does not parse', () => {
    expect(holds(tree, { path: 'broken.ts', relation: 'calls', name: 'eval', present: false })).toBe(false)
  })
})

it("locks a test runner's set-up file, whatever its name", () => {
  const base = { 'vitest.config.ts': "export default { test: { setupFiles: ['./boot'] } }", 'boot.ts': 'export {}', 'app/utils/boot.ts': 'export {}' }
  const found = (path) => codes({ [path]: 'export const started = true' }, { base, plan: {} })
  expect([found('boot.ts'), found('boot.js'), found('app/utils/boot.ts')]).toEqual([['locked-file'], ['locked-file'], []])
})

it("locks a set-up file that lies above its config's folder", () => {
  const base = { 'packages/a/vitest.config.ts': "export default { test: { setupFiles: ['../../boot.ts'] } }", 'boot.ts': 'export {}', 'packages/a/boot.ts': 'export {}' }
  const found = (path) => codes({ [path]: 'export const started = true' }, { base, plan: {} })
  expect([found('boot.ts'), found('packages/a/boot.ts')]).toEqual([['locked-file'], []])
})
