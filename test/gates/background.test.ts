import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { backgroundAtRest, stopBackground } from '../../src/pipeline/background/client.ts'
import { cli, startCli } from '../support/cli.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'
import { changesOf, library, libraryFile, openVerifier } from '../support/verifier.ts'

const slug = libraryFile('src/slug.ts')
const broken = { 'src/slug.ts': slug.replace("'-'", "'_'") }
const sound = { 'src/slug.ts': `${slug}// More.\n` }
const onlyTests = { 'mergeproof.yaml': 'commands: { lint: "true", types: "true" }' }
const patiently = { timeout: 120_000, interval: 100 }

function checkout(env = {}) {
  const runtime = scratch()
  vi.stubEnv('XDG_RUNTIME_DIR', runtime)
  const repo = createRepo({ from: library, files: onlyTests })
  onTestFinished(async () => void (await stopBackground(), vi.unstubAllEnvs()))
  async function verify(files = {}, more = {}) {
    writeFiles(repo, files)
    return cli(['verify', '--quick', '--json', '--repo', repo], { env: { MERGEPROOF_COLD: '', ...env, ...more } })
  }
  return { repo, verify, sockets: join(runtime, `mergeproof-workers-${process.getuid()}`) }
}

const hasEnded = (pid) => !existsSync(`/proc/${pid}`) || /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))

test('one private process serves repeated calls, follows the base, and is replaced after a crash', async () => {
  const { repo, verify, sockets } = checkout()
  expect((await verify(sound)).code).toBe(0)
  const pid = await backgroundAtRest(repo)
  expect(statSync(sockets).mode & 0o777).toBe(0o700)
  expect((await verify(broken)).json.diagnostics).toMatchObject([{ code: 'test-failed' }])

  writeFiles(repo, { 'mergeproof.yaml': `${onlyTests['mergeproof.yaml']}\nwaive: [tests]` })
  git(repo, 'commit', '-qm', 'Waive', 'mergeproof.yaml')
  expect((await verify()).json).toMatchObject({ waivers: ['tests'], base: git(repo, 'rev-parse', 'HEAD') })
  expect(await backgroundAtRest(repo)).toBe(pid)

  process.kill(pid, 'SIGKILL')
  expect((await verify(sound)).code).toBe(0)
  const second = await backgroundAtRest(repo)
  expect(second).not.toBe(pid)
  rmSync(repo, { recursive: true })
  await vi.waitUntil(() => hasEnded(second), patiently)
})

test('it ends when idle and on `clean`, passes on usage errors, and is not used in a folder that others can enter', async () => {
  const home = { MERGEPROOF_HOME: scratch() }
  const { repo, sockets } = checkout()
  const ask = (env = {}) => cli(['verify', '--quick', '--json', '--base', 'nowhere', '--repo', repo], { env: { MERGEPROOF_COLD: '', ...home, ...env } })
  expect(await ask()).toMatchObject({ code: 2, json: { error: { code: 'bad-ref' } } })
  expect((await cli(['clean', '--json'], { env: home })).json.stopped).toBe(1)
  expect(readdirSync(sockets)).toEqual([])

  await ask({ MERGEPROOF_IDLE_SECONDS: '2' })
  await vi.waitUntil(() => readdirSync(sockets).length === 0, patiently)

  mkdirSync(sockets, { recursive: true })
  chmodSync(sockets, 0o777)
  expect((await ask()).code).toBe(2)
  expect(readdirSync(sockets)).toEqual([])
})

test('--watch gives a verdict for each edit, and ends on Ctrl-C with the last one', async () => {
  const repo = createRepo({ from: library, files: onlyTests })
  const { child, done } = startCli(['verify', '--watch', '--repo', repo])
  let said = ''
  child.stdout.on('data', (chunk) => (said += chunk))
  await vi.waitUntil(() => said.includes('Watching'), patiently)
  writeFiles(repo, broken)
  await vi.waitUntil(() => said.includes('test-failed'), patiently)
  child.kill('SIGINT')
  await once(child, 'close')
  expect((await done).code).toBe(1)
})

test('a warm runner starts each run from a clean tree, and outlives a loop and its own death', async () => {
  const marks = "import { existsSync, mkdirSync, writeFileSync } from 'node:fs'\nimport { expect, test } from 'vitest'\nimport '../src/slug.ts'\ntest('is first', () => { mkdirSync('.nuxt', { recursive: true }); for (const mark of ['mark', '.nuxt/mark']) { expect(existsSync(mark)).toBe(false); writeFileSync(mark, '') } })"
  const { verifier } = await openVerifier({ files: { 'test/marks.test.ts': marks }, resident: true })
  const run = (source, timeoutMs) => verifier.runTests(changesOf({ 'src/slug.ts': slug + source }), ['test/marks.test.ts'], { warm: true, timeoutMs })
  const passed = { tests: [{ status: 'passed' }], problems: [] }
  expect(await run('// 1')).toMatchObject(passed)
  expect(await run('// 2')).toMatchObject(passed)
  expect(await run('for (;;);', 2000)).toMatchObject({ tests: [], problems: [{ code: 'tool-broken', message: expect.stringContaining('after 2 s') }] })
  expect(await run("process.kill(process.ppid, 'SIGKILL')")).toMatchObject({ tests: [], problems: [{ code: 'tool-broken' }] })
  expect(await run('// 3')).toMatchObject(passed)
})
