import { createRequire } from 'node:module'
import { chromium } from 'playwright-core'
import { createServer } from 'vite'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { findChromium } from '../../src/toolchains/browser/chromium.ts'
import { createRepo, writeFiles } from '../support/repo.ts'

// The loader is sent to the page as text, so Vitest must not rewrite it.
const { packModules } = createRequire(import.meta.url)('../../src/toolchains/vite/packs.ts')
const browser = await chromium.launch({ executablePath: findChromium().path, chromiumSandbox: false })
afterAll(() => browser.close())

const cases = {
  order: { 'main.js': "import './a.js'\nimport './b.js'\nlog.push('main')", 'a.js': "import './b.js'\nlog.push('a')", 'b.js': "log.push('b')" },
  live: { 'main.js': "import { count, add } from './all.js'\nadd()\nlog.push(count)", 'all.js': "export * from './a.js'", 'a.js': 'export let count = 0\nexport const add = () => count++' },
  hoisted: { 'main.js': "import './a.js'\nexport function name() { return 'main' }", 'a.js': "import { name } from './main.js'\nlog.push(name())" },
  early: { 'main.js': "import './a.js'\nexport const name = 'main'", 'a.js': "import { name } from './main.js'\nlog.push(name)" },
  missing: { 'main.js': "import { gone } from './a.js'\nlog.push('ran', () => gone)", 'a.js': 'export const there = 1' },
  crossing: {
    'main.js': "const [{ a }, { b }] = await Promise.all([import('./a.js'), import('./b.js')])\nlog.push(a() + b())",
    'a.js': "import { b } from './b.js'\nexport const a = () => typeof b",
    'b.js': "import { a } from './a.js'\nexport const b = () => typeof a",
  },
  assets: { 'main.js': "import './[a] b.css'\nimport data from './data.json'\nlog.push(data.n, getComputedStyle(document.body).order)", '[a] b.css': 'body { order: 3 }', 'data.json': '{ "n": 2 }' },
}
const entry = `window.outcomes = {}\n${Object.keys(cases).map((name) => `window.log = outcomes.${name} = []\nawait import('./${name}/main.js').catch((error) => log.push(error.name))\n`).join('')}window.done = true`
const files = Object.fromEntries(Object.entries(cases).flatMap(([name, own]) => Object.entries(own).map(([path, text]) => [`${name}/${path}`, text])))

async function serve(root, plugins) {
  const server = await (await createServer({ root, plugins, base: '/app/', configFile: false, logLevel: 'silent', optimizeDeps: { noDiscovery: true }, server: { host: '127.0.0.1', port: 0, watch: null } })).listen()
  onTestFinished(() => server.close())
  const page = await browser.newPage()
  const requests = []
  page.on('request', (request) => requests.push(request.url()))
  async function load() {
    await page.goto(server.resolvedUrls.local[0])
    return (await page.waitForFunction('window.done && outcomes')).jsonValue()
  }
  return { server, load, requests }
}

test('packed modules run and fail as they do when the browser loads each, and an edit shows', async () => {
  const root = createRepo({ files: { ...files, 'entry.js': entry, 'index.html': '<script type="module" src="/entry.js"></script>' } })
  const [plain, packed] = [await serve(root, []), await serve(root, [packModules(/\/entry\.js$/)])]
  const expected = await plain.load()
  expect(expected).toMatchObject({ order: ['b', 'a', 'main'], early: ['ReferenceError'], missing: ['SyntaxError'], assets: [2, '3'] })
  expect(await packed.load()).toEqual(expected)
  expect(packed.requests.filter((url) => /\/[ab]\.js$/.test(url))).toEqual([])

  writeFiles(root, { 'order/b.js': "log.push('edited')" })
  packed.server.moduleGraph.onFileChange(`${root}/order/b.js`)
  expect((await packed.load()).order).toEqual(['edited', 'a', 'main'])
})
