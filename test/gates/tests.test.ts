import { expect, test } from 'vitest'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { changesOf, libraryFile, openVerifier } from '../support/verifier.ts'

const slug = libraryFile('src/slug.ts')
const slugTest = libraryFile('test/slug.test.ts')
const testFile = (body) => `import { expect, test } from 'vitest'\nimport { slug } from '../src/slug.ts'\n${body}\n`

// Only the tests gate is under test here, so the others are made instant.
const open = (files = {}) => openVerifier({ files: { 'mergeproof.yaml': 'commands: { lint: "true", types: "true" }', ...files } })

test('a test that failed on the base is reported, but a new one in its file fails', async () => {
  const old = "test('old', () => expect(slug('a')).toBe('b'))"
  const { check } = await open({ 'test/old.test.ts': testFile(old) })
  const verdict = await check({ 'test/old.test.ts': testFile(`${old}\ntest('new', () => expect(slug('a')).toBe('c'))`) })
  expect(verdict.diagnostics).toMatchObject([{ code: 'test-failed', test: 'new' }])
  expect(verdict.reported).toMatchObject([{ code: 'test-failed', test: 'old' }])
})

test('tests that ran on the base must still run, unless amended; a renamed file is followed', async () => {
  const { check } = await open()
  expect((await check({ 'test/slug.test.ts': null })).found).toEqual(['tests test-missing test/slug.test.ts'])
  const retitled = { 'test/slug.test.ts': slugTest.replace('joins', 'links') }
  expect((await check(retitled)).found).toEqual(['tests test-missing test/slug.test.ts'])
  expect((await check(retitled, { amendedTests: ['test/slug.test.ts'] })).ok).toBe(true)
  expect((await check({ 'test/[new] name.test.ts': { from: 'test/slug.test.ts', text: slugTest } })).statuses.tests).toBe('passed')
})

test('source code cannot make a test go away', async () => {
  const { check } = await open({ 'test/some.test.ts': testFile("test.runIf(slug('A') === 'a')('lowers', () => expect(1).toBe(1))") })
  expect((await check({ 'src/slug.ts': slug.replace('  return', "  if (title === 'A') return ''\n  return") })).found).toEqual(['tests test-missing test/some.test.ts'])
})

test('nor can it shorten a loop that declares tests', async () => {
  const { check } = await open({ 'test/some.test.ts': testFile("for (const letter of slug('AB')) test('is lower', () => expect(letter).toMatch(/[a-z]/))") })
  expect((await check({ 'src/slug.ts': slug.replace('  return', "  if (title === 'AB') return 'a'\n  return") })).found).toEqual(['tests test-missing test/some.test.ts'])
})

test('a new test file that is not collected, or is all skipped, fails; a Playwright file does not', async () => {
  const { check } = await open({ 'vitest.config.ts': "export default { test: { include: ['test/*.test.ts'] } }" })
  const lost = await check({ 'src/lost.test.ts': slugTest, 'browser/home.spec.ts': "import { test } from '@playwright/test'" })
  expect(lost.found).toEqual(['tests test-not-run src/lost.test.ts'])
  expect((await check({ 'test/idle.test.ts': slugTest.replace('test(', 'test.skip(') })).found).toEqual(['tests test-not-run test/idle.test.ts'])
})

test('unhandled errors, files that do not load and unwritten snapshots fail, and quote no source', async () => {
  const { check } = await open()
  const verdict = await check({
    'src/slug.ts': `${slug}void Promise.reject(new Error('Dropped'))\n`,
    'test/bad.test.ts': testFile("test('hiddenWords', () => { expect(1).toBe(1) }}"),
    'test/snap.test.ts': "import { expect, test } from 'vitest'\ntest('snap', () => expect(1).toMatchSnapshot())",
  })
  expect(verdict.found.toSorted()).toEqual(['tests suite-failed test/bad.test.ts', 'tests test-failed test/snap.test.ts', 'tests unhandled-error test/slug.test.ts'])
  expect(verdict.diagnostics.find(({ code }) => code === 'unhandled-error').frames[0]).toEqual({ path: 'src/slug.ts', line: 4 })
  expect(JSON.stringify(verdict)).not.toContain('hiddenWords')
})

test('code that ends the process early does not pass', async () => {
  const { check } = await open()
  expect((await check({ 'src/slug.ts': `process.reallyExit(0)\n${slug}` })).statuses.tests).toBe('failed')
})

// A whole-suite run has both files, and a rerun only one: a test that tells them apart is flaky on demand.
const byCompany = {
  'vitest.config.ts': 'export default { test: { fileParallelism: false, sequence: { sequencer: class { shard = (f) => f; sort = (f) => f.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId)) } } } }',
  'test/a.test.ts': "import { writeFileSync } from 'node:fs'\nimport { test } from 'vitest'\ntest('marks', () => writeFileSync('/tmp/company', ''))",
}
const moody = (condition) => testFile(`import { existsSync } from 'node:fs'\nconst company = existsSync('/tmp/company')\ntest('moody', () => expect(${condition}).toBe(true))`)
const edited = { 'src/slug.ts': slug.replace('  return', "  if (!title) return 'empty'\n  return") }

test('a test that is flaky on the base too is reported, and a newly flaky one fails', async () => {
  const flaky = await open({ ...byCompany, 'test/z.test.ts': moody("company === (slug('') === '')") })
  expect(await flaky.check(edited, { level: 'full' })).toMatchObject({ ok: true, excused: ['tests test-flaky test/z.test.ts'] })
  const steady = await open({ ...byCompany, 'test/z.test.ts': moody("!company || slug('') === ''") })
  expect((await steady.check(edited, { level: 'full' })).found).toEqual(['tests test-flaky test/z.test.ts'])
  expect((await steady.check({ 'test/y.test.ts': moody('company') }, { level: 'full' })).found).toEqual(['tests test-flaky test/y.test.ts'])
})

test('a time-out that the base shows only on a busy machine does not excuse a change that hangs', async () => {
  const busy = testFile("import { existsSync } from 'node:fs'\ntest('ends', () => (existsSync('/tmp/company') || slug('') ? new Promise(() => {}) : undefined), 500)")
  const { check } = await open({ ...byCompany, 'test/z.test.ts': busy })
  expect((await check(edited, { level: 'full' })).found).toEqual(['tests test-failed test/z.test.ts'])
})

test('runTests runs only the named files, and testSetup names the runner and its globs', async () => {
  const { verifier } = await open()
  const { tests } = await verifier.runTests(changesOf({ 'src/slug.ts': 'export const slug = () => 1' }), ['test/slug.test.ts'])
  expect(tests).toMatchObject([{ title: 'joins words with dashes', status: 'failed', error: { name: 'AssertionError' } }])
  expect(await verifier.testSetup()).toMatch(/Runner: Vitest 5.*\n.*\{test,spec\}.* in the node environment/)
})

test("under emulation a time-out on the base excuses nothing, and another guest does not inherit the base's result", async () => {
  // Only the guest that is named slow times out.
  const files = {
    'mergeproof.yaml': 'commands: { lint: "true", types: "true" }',
    'test/slow.test.ts': testFile("test('slow', () => (process.env.GUEST === 'slow' || slug('A') !== 'a' ? new Promise(() => {}) : undefined), 500)"),
  }
  const real = await selectSandbox()
  const guest = (identity, emulated) => ({ ...real, identity, emulated, open: (spec) => real.open({ ...spec, env: { ...spec.env, GUEST: identity } }) })
  const hang = { 'src/slug.ts': slug.replace('  return', "  if (title === 'A') return ''\n  return") }
  const slow = await (await openVerifier({ files, sandbox: guest('slow', true) })).check(hang)
  expect(slow.ok).toBe(false)
  expect(JSON.stringify(slow)).toContain('timed out under emulation')
  expect((await (await openVerifier({ files, sandbox: guest('fast', false) })).check(hang)).found).toEqual(['tests test-failed test/slow.test.ts'])
})
