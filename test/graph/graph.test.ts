import { describe, expect, it } from 'vitest'
import { impactOf } from '../../src/graph/impact.ts'
import { lookUp } from '../../src/graph/lookup.ts'
import { relatedSignatures } from '../../src/graph/related.ts'
import { sliceFile } from '../../src/graph/slice.ts'
import { graphOf, sfc, shop } from './support.ts'

const page = 'app/pages/orders/[id].vue'
const graph = graphOf(shop)
const edges = (path, from = graph) => from.edgesFrom(path).filter(({ to }) => to.path !== path).map(({ kind, to }) => `${kind} ${to.path}`)

describe('edges', () => {
  it('follows auto-imported stores, nested components and fetched routes', () => {
    expect(edges(page).sort()).toEqual(['calls app/stores/cart.ts', 'fetches-route server/api/orders/[id].get.ts', 'renders app/components/cart/LineItem.vue'])
    expect(edges('app/components/cart/LineItem.vue')).toEqual(['calls app/utils/price.ts'])
  })

  it('keeps the auto-imports of the server and the app apart', () => {
    const crossed = graphOf({ ...shop, 'app/pages/about.vue': sfc('findOrder()'), 'server/api/price.ts': 'export default () => formatPrice(1)' })
    expect(edges('server/api/orders/[id].get.ts', crossed)).toEqual(['calls server/utils/orders.ts'])
    expect([...edges('app/pages/about.vue', crossed), ...edges('server/api/price.ts', crossed)]).toEqual([])
  })

  it('links a file again only when the rest of the tree answers it differently', () => {
    const user = 'app/utils/user.ts'
    const source = "import { a } from '../lib'\nimport * as all from '../lib'\nimport.meta.glob('../data/*.ts')\nexport const b = [a, all.c, formatPrice(1), $fetch('/api/orders/1'), resolveComponent('Late')]"
    const files = { ...shop, [user]: source, 'app/lib/index.ts': "export * from './one'", 'app/lib/one.ts': 'export const a = 1, c = 2', 'app/lib/two.ts': 'export const a = 1' }
    const first = graphOf(files).edgesFrom(user)
    expect(graphOf({ ...files, 'app/lib/one.ts': 'export const a = 3, c = 4' }).edgesFrom(user)).toBe(first)
    for (const [index, change] of [
      { 'app/lib.ts': '' },
      { 'app/lib/index.ts': "export * from './two'\nexport * from './one'" },
      { 'app/lib/one.ts': 'export const a = 1' },
      { 'app/data/new.ts': '' },
      { 'app/utils/price.ts': '' },
      { 'server/api/orders/1.ts': '' },
      { 'app/components/Late.vue': sfc('') },
    ].entries()) {
      expect(graphOf(files).edgesFrom(user)).toEqual(first)
      const relinked = graphOf({ ...files, ...change }).edgesFrom(user)
      expect(relinked).not.toEqual(first)
      expect(relinked).toEqual(graphOf({ ...files, ...change, [user]: `${source} // unseen ${index}` }).edgesFrom(user))
    }
  })

  it('takes no local name for an auto-import', () => {
    expect(edges('app/pages/about.vue', graphOf({ ...shop, 'app/pages/about.vue': sfc('const run = (formatPrice) => formatPrice(1)') }))).toEqual([])
  })

  it('reads Nuxt 3 folders at the root', () => {
    const files = Object.fromEntries(Object.entries(shop).map(([path, text]) => [path.replace(/^app\//, ''), text.replace('^4.0.0', '^3.14.0')]))
    expect(edges('pages/orders/[id].vue', graphOf(files))).toContain('renders components/cart/LineItem.vue')
  })

  it('follows extends and implements through a barrel', () => {
    const classes = graphOf({
      'package.json': '{}',
      'src/base.ts': 'export class Base {}\nexport interface Shape {}',
      'src/index.ts': "export * from './base'",
      'src/box.ts': "import { Base, type Shape } from '.'\nexport class Box extends Base implements Shape {}",
    })
    expect(edges('src/box.ts', classes)).toEqual(expect.arrayContaining(['extends src/base.ts', 'implements src/base.ts']))
  })

  it('lists pages and server routes', () => {
    expect(graph.pages.map(({ pattern }) => pattern).sort()).toEqual(['/about', '/orders/:id'])
    expect(graph.apiRoutes.map(({ method, pattern }) => `${method} ${pattern}`).sort()).toEqual(['DELETE /api/orders/:id', 'GET /api/orders/:id'])
  })
})

describe('impact', () => {
  const after = (path, text) => impactOf(graph, graphOf({ ...shop, [path]: text ?? `${shop[path]}\n` }), [path])

  it.each([['app/utils/price.ts', 'test/price.test.ts'], ['server/utils/orders.ts', 'test/orders.test.ts']])('of %s is only its test and the page that uses it', (path, test) => {
    expect(after(path)).toMatchObject({ everything: false, tests: [test], pages: [{ path: page }] })
  })

  it('still reaches those who used a removed export', () => {
    expect(after('app/stores/cart.ts', 'export {}').pages).toMatchObject([{ path: page }])
  })

  it.each([['nuxt.config.ts'], ['app/plugins/new.ts', 'export default () => {}'], ['app/utils/price.ts', 'export function (']])('of %s is everything', (path, text) => {
    const { everything, tests, pages } = after(path, text)
    expect([everything, tests.length, pages.length]).toEqual([true, 2, 2])
  })

  const vitest = (test, before = '') => ({ 'vitest.config.ts': `${before}\nexport default defineConfig({ test: ${test} })` })
  const manifest = (more) => ({ 'package.json': JSON.stringify({ ...JSON.parse(shop['package.json']), ...more }) })
  const tools = { 'tools/boot.ts': "import './clock'", 'tools/clock.ts': 'export {}' }
  function testsFor(files, path) {
    return impactOf(graphOf(files), graphOf({ ...files, [path]: `${files[path]}\n` }), [path]).tests
  }

  it.each(Object.entries({
    'setupFiles': vitest("{ setupFiles: ['./tools/boot.ts'] }"),
    'a project, without the extension': vitest("{ projects: [await defineVitestProject({ test: { globalSetup: '../tools/boot' } })] }"),
    'a computed path': vitest('{ setupFiles: [first] }', "const first = join(import.meta.dirname, 'tools', 'boot.ts')"),
    'a folder that is listed': vitest("{ setupFiles: readdirSync('tools').map((name) => `tools/${name}`) }"),
    'an environment': vitest("{ environment: './tools/boot.ts' }"),
    'a shared config': { ...vitest('shared', "import shared from './shared'"), 'shared.ts': "export default { setupFiles: 'tools/boot.ts' }" },
    'a config that a workspace names': { 'vitest.workspace.json': '["./unit.ts"]', 'unit.ts': "export default { test: { setupFiles: 'tools/boot.ts' } }" },
    'a config that a script names': { ...manifest({ scripts: { test: 'vitest -c unit.ts' } }), 'unit.ts': "export default { test: { setupFiles: 'tools/boot.ts' } }" },
    'Jest': manifest({ jest: { setupFilesAfterEnv: ['<rootDir>/tools/boot.ts'] } }),
    'node:test': manifest({ scripts: { test: 'node --import ./tools/boot.ts --test' } }),
    'a Nuxt plugin': { 'nuxt.config.ts': "export default defineNuxtConfig({ plugins: ['~~/tools/boot.ts'] })" },
    'a Nitro handler': { 'nuxt.config.ts': "export default defineNuxtConfig({ serverHandlers: [{ handler: './tools/boot' }] })" },
  }))('of a file that is loaded through %s, or of what it imports, is every test', (_, config) => {
    const files = { ...shop, ...tools, ...config }
    expect(Object.keys(tools).map((path) => testsFor(files, path).length)).toEqual([2, 2])
    expect(testsFor(files, 'app/utils/price.ts')).toEqual(['test/price.test.ts'])
  })

  it('of a file that a config names for coverage is no test', () => {
    expect(testsFor({ ...shop, ...tools, ...vitest("{ coverage: { exclude: ['tools/boot.ts'] } }") }, 'tools/clock.ts')).toEqual([])
  })

  it.each([
    ['one test imports too', { 'test/boot.ts': "import '../tools/clock'", 'test/price.test.ts': "import './boot'" }],
    ['starts a process', { 'test/boot.ts': "import 'node:child_process'" }],
  ])('goes through a set-up file that %s', (_, files) => {
    expect(testsFor({ ...shop, ...tools, ...files, ...vitest("{ setupFiles: 'test/boot.ts' }") }, 'tools/clock.ts')).toHaveLength(2)
  })

  it.each([
    [{}, 0],
    [{ 'conftest.py': 'pytest_plugins = [\n  "tools.boot",\n]' }, 1],
    [{ 'pytest.ini': '[pytest]\naddopts = -q -p tools.boot' }, 1],
  ])('goes through the pytest plugins of %j', (config, count) => {
    const files = { 'pyproject.toml': '[project]\nname = "a"', 'tools/boot.py': 'import tools.clock', 'tools/clock.py': 'x = 1', 'tests/test_a.py': 'def test_a(): pass', ...config }
    expect(testsFor(files, 'tools/clock.py')).toHaveLength(count)
  })
})

describe('what an author is shown', () => {
  it('has signatures, JSDoc, props, events and slots, and no bodies', () => {
    const shown = relatedSignatures(graph, [page], { maxTokens: 500 })
    for (const text of ['<CartLineItem>', 'defineProps<{ cents: number }>', 'remove: []', '<slot name="note" />', 'GET /api/orders/:id']) expect(shown).toContain(text)
    expect(shown).not.toContain('secretState')
    expect(relatedSignatures(graph, ['app/components/cart/LineItem.vue'], { maxTokens: 500 })).toBe(
      '// app/utils/price.ts\n/** Cents as dollars. */\nfunction formatPrice(cents: number): string { … }',
    )
  })

  it('has the named node of a long file, exactly', () => {
    const functions = Array.from({ length: 300 }, (_, at) => `function step${at}() {\n  return ${at} * 2\n}`)
    const slice = sliceFile(graphOf({ ...shop, [page]: sfc(functions.join('\n')) }), page, ['script_setup:step150'])
    expect(slice).toContain(functions[150])
    expect(slice).not.toContain(functions[5])
  })

  it('never has a test or a secret', () => {
    const withSecret = graphOf({ ...shop, '.env': 'PASSWORD=hiddenExpectation' })
    for (const request of ['test/price.test.ts', '.env', 'formatPrice', 'PASSWORD', 'formats expectation']) expect(lookUp(withSecret, request, 500)).not.toContain('hiddenExpectation')
    expect(lookUp(withSecret, 'formatPrice', 500)).toContain('formatterInTheBody')
  })
})
