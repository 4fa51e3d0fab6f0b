import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { createRepo, writeFiles } from '../support/repo.ts'
import { skipsQemu, useSmallGuest } from './support.ts'

useSmallGuest()

/** Its one rule draws on every generator for each file, and reports a `debugger` with all that its process knows. */
const tellingConfig = `import { randomBytes, randomInt, randomUUID } from 'node:crypto'
const [born, seen] = [randomUUID(), new Set()]
const tell = { create(context) {
  seen.add(context.sourceCode.text)
  const random = [randomUUID(), randomBytes(16).toString('hex'), randomInt(2 ** 47), Math.random()]
  return { DebuggerStatement: (node) => context.report({ node, message: JSON.stringify({ born, seen: [...seen], random, now: Date.now() }) }) }
} }
export default [{ plugins: { own: { rules: { tell } } }, rules: { 'own/tell': 'error' } }]`

test.skipIf(skipsQemu)("each verdict gets its own copy of the base's running linter, with fresh randomness and the right time", async () => {
  const base = `// ${randomUUID()}\n`
  const manifest = JSON.stringify({ type: 'module', devDependencies: { eslint: '^10' } })
  const repo = createRepo({ files: { 'package.json': manifest, 'eslint.config.js': tellingConfig, 'a.js': base } })
  async function verify(text) {
    writeFiles(repo, { 'a.js': text })
    const began = Date.now()
    const { code, json, stderr } = await cli(['verify', '--quick', '--cold', '--sandbox', 'qemu', '--json'], { cwd: repo })
    expect({ code, json }, stderr).toMatchObject({ code: 1, json: { diagnostics: [{ code: 'own/tell', path: 'a.js' }] } })
    const told = JSON.parse(json.diagnostics[0].message)
    expect(told.now).toBeGreaterThan(began)
    expect(told.now).toBeLessThan(Date.now() + 1000)
    expect(told.seen.filter((each) => each !== tellingConfig)).toEqual([base, text])
    return { ...told, heated: stderr.includes('to take their snapshot') }
  }
  const [first, second] = [await verify('debugger // one\n'), await verify('debugger // two\n')]
  expect([first.heated, second.heated, second.born]).toEqual([true, false, first.born])
  expect(first.random.filter((value) => second.random.includes(value))).toEqual([])
})
