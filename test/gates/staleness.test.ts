import { spawn } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { withChanges } from '../../src/core/tree.ts'
import { impactOf } from '../../src/graph/impact.ts'
import { shapeOf } from '../../src/toolchains/shape.ts'
import { installChanges } from '../../src/workspace/environment.ts'
import { graphOf, shop } from '../graph/support.ts'
import { createRepo, projectRoot, writeFiles } from '../support/repo.ts'
import { changesOf } from '../support/verifier.ts'

/** The compiler's worker on a folder of our own files. `check` writes edits, and gives the errors. */
function startCompiler(files, compilerOptions) {
  const tsconfig = { compilerOptions: { module: 'preserve', lib: ['es5'], types: [], skipLibCheck: true, ...compilerOptions }, include: ['src'] }
  const dir = createRepo({ files: { ...files, 'tsconfig.json': JSON.stringify(tsconfig) } })
  const worker = spawn(process.execPath, [join(projectRoot, 'src/toolchains/typescript/check-worker.ts')], { cwd: dir, stdio: ['pipe', 'pipe', 'inherit'] })
  onTestFinished(() => worker.kill())
  const lines = createInterface({ input: worker.stdout })[Symbol.asyncIterator]()
  const compiler = dirname(createRequire(import.meta.url).resolve('@typescript/typescript6/package.json'))
  const replyFile = join(dir, 'reply.json')
  async function ask(edits, layout, screened) {
    writeFiles(dir, edits)
    worker.stdin.write(`${JSON.stringify({ replyFile, request: { compiler, configs: [join(dir, 'tsconfig.json')], layout, options: {}, screened } })}\n`)
    for (let line; !line?.done && line?.value !== replyFile; ) line = await lines.next()
    return JSON.parse(readFileSync(replyFile, 'utf8')).reply[0]
  }
  return { dir, check: async (edits = {}, layout = '', screened = true) => (await ask(edits, layout, screened)).output, screenedOf: async (edits, screened) => (await ask(edits, '', screened)).screened }
}

test('an export that declarations leave out is still checked where it is used', async () => {
  const unit = (type) => `/** @internal */\nexport const unit: ${type} = undefined!\nexport const other = 1\n`
  const { check } = startCompiler({ 'src/unit.ts': unit('string'), 'src/label.ts': "import { unit } from './unit'\nexport const label: string = unit\n" }, { stripInternal: true })
  expect(await check()).toBe('')
  expect(await check({ 'src/unit.ts': unit('number') })).toMatch(/label\.ts.*TS2322/)
})

test('the type of a private member is still checked where it is used', async () => {
  const price = (type) => `export class Price { private unit!: ${type} }\n`
  const { check } = startCompiler({ 'src/price.ts': price('string'), 'src/label.ts': "import { Price } from './price'\nexport const label: string = new Price()['unit']\n" })
  expect(await check()).toBe('')
  expect(await check({ 'src/price.ts': price('number') })).toMatch(/label\.ts.*TS2322/)
})

test('a workspace package is read again, although it is reached through node_modules', async () => {
  const { dir, check } = startCompiler({ 'ui/unit/index.ts': "export const unit = 'cent'\n", 'src/label.ts': "import { unit } from '@shop/ui/unit'\nexport const label: string = unit\n" })
  mkdirSync(join(dir, 'node_modules/@shop'), { recursive: true })
  symlinkSync('../../ui', join(dir, 'node_modules/@shop/ui'))
  expect(await check()).toBe('')
  expect(await check({ 'ui/unit.ts': 'export const unit = 100\n' }, 'another')).toMatch(/label\.ts.*TS2322/)
})

test.each([['quick pass', true], ['full proof', false]])('in the %s, a new layout keeps a project only if every import still leads where it did', async (_, screened) => {
  const { check } = startCompiler({ 'lib/unit/index.ts': "export const unit = 'cent'\n", 'src/label.ts': "import { unit } from '../lib/unit'\nexport const label: string = unit\n" })
  expect(await check()).toBe('')
  expect(await check({ 'notes.md': '' }, 'second', screened)).toBe('')
  expect(await check({ 'lib/unit.ts': 'export const unit = 100\n' }, 'third', screened)).toMatch(/label\.ts.*TS2322/)
})

test("the full proof checks again what passed on TypeScript 7's word", async () => {
  const { check, screenedOf } = startCompiler({ 'src/unit.ts': 'export const unit = 1\n', 'src/label.ts': "import { unit } from './unit'\nexport const label: number = unit\n" }, { strict: true })
  await check()
  expect(await screenedOf({ 'src/unit.ts': 'export const unit = 2\n' }, true)).toBe(true)
  expect(await screenedOf({}, false)).toBe(false)
})

test.each(['lib/flags/index.ts', 'lib/names.ts', 'nuxt.schema.ts'])('an edit to %s, which Nuxt runs as it starts, restarts the workers', (path) => {
  const files = {
    ...shop,
    'nuxt.config.ts': "export default defineNuxtConfig({ modules: ['@pinia/nuxt', ['./lib/flags', {}]] })\n",
    'nuxt.schema.ts': 'export default defineNuxtSchema({})\n',
    'lib/flags/index.ts': "import { names } from '../names'\nexport default defineNuxtModule({ setup: () => names })\n",
    'lib/names.ts': 'export const names = []\n',
  }
  const edits = { [path]: `${files[path]}console.log(1)\n` }
  const [before, after] = [graphOf(files), graphOf({ ...files, ...edits })]
  expect(shapeOf(before, after, changesOf(edits)).config).not.toBe('')
  expect(impactOf(before, after, [path]).everything).toBe(true)
  const typed = { [path]: `${files[path]}type Added = 1\n` }
  expect(shapeOf(before, graphOf({ ...files, ...typed }), changesOf(typed)).config).toBe('')
})

test.each([
  ['tools/volar.cjs', { 'tsconfig.json': '{ "vueCompilerOptions": { "plugins": ["./tools/volar.cjs"] } }' }],
  ['tools/words.js', { 'tsconfig.base.json': '{ "vueCompilerOptions": { "plugins": ["pug", { "name": "./tools/volar" }] } }' }],
  ['tools/volar.cjs', { 'nuxt.config.ts': "export default defineNuxtConfig({ typescript: { tsConfig: { vueCompilerOptions: { plugins: ['../tools/volar.cjs'] } } } })\n" }],
  ['tools/words.js', { 'tsconfig.json': '{ "vueCompilerOptions": { "plugins": ["@shop/tools/volar"] } }', 'tools/package.json': '{ "name": "@shop/tools" }', 'pnpm-workspace.yaml': 'packages: [tools]\n' }],
])('an edit to %s restarts the workers once a config makes it part of a plugin for vue-tsc', (path, configs) => {
  const tools = { ...shop, 'tools/volar.cjs': "import './words.js'\n", 'tools/words.js': 'export {}\n' }
  const edits = { [path]: `${tools[path]}console.log(1)\n` }
  const restarts = (files) => shapeOf(graphOf(files), graphOf({ ...files, ...edits }), changesOf(edits)).config !== ''
  expect([restarts(tools), restarts({ ...tools, ...configs })]).toEqual([false, true])
})

const local = { 'package.json': '{ "dependencies": { "unit": "file:./vendor/unit" } }', 'vendor/unit/package.json': '{ "name": "unit" }', 'vendor/unit/index.js': '' }
const injected = {
  'pnpm-workspace.yaml': 'packages: [vendor/*, web]\ninjectWorkspacePackages: true\n',
  'package.json': '{}',
  'web/package.json': '{ "name": "web", "dependencies": { "unit": "workspace:*" } }',
  'vendor/unit/package.json': '{ "name": "unit" }',
  'vendor/unit/index.js': '',
}

test.each([
  ['pnpm copies', { ...local, 'pnpm-lock.yaml': '' }, true],
  ['pnpm injects', injected, true],
  ['npm is told to copy', { ...local, '.npmrc': 'install-links=true\n' }, true],
  ['npm links', local, false],
])('a change to a local package that %s', (_, files, needsInstall) => {
  const { tree, project } = graphOf(files)
  for (const text of ['edited', null]) {
    const changes = changesOf({ 'vendor/unit/index.js': text, 'web/main.js': 'edited' })
    expect(installChanges(withChanges(tree, changes), project, changes)).toEqual(needsInstall ? changes.slice(0, 1) : [])
  }
})
