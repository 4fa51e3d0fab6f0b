import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, mkdtempSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { confineOnMac } from '../../src/sandbox/seatbelt/confine.ts'
import { folderPrefix } from '../../src/sandbox/seatbelt/layout.ts'
import { createLocator, createStripper } from '../../src/sandbox/seatbelt/translate.ts'
import { cli } from '../support/cli.ts'
import { createRepo, projectRoot, scratch, writeFiles } from '../support/repo.ts'
import { folderOf, openBox, processesWith } from './support.ts'

const open = (spec) => openBox('seatbelt', spec)

test('a box reaches no layer, mount or other box, and its folder goes with it', async () => {
  const [layer, tools] = [folderOf({ a: 'kept' }), folderOf({ b: 'kept' })]
  const spec = { layers: [layer], mounts: [{ host: tools, guest: '/opt/tools' }] }
  const [box, other] = await Promise.all([open(spec), open(spec)])
  const outside = [join(layer, 'a'), join(tools, 'b'), other.locate('/repo/a')]
  const readOnly = [box.locate('/opt/tools/b'), box.locate('/opt/node/bin/node')]
  const { stdout } = await box.node(`
    const can = (action) => (path) => { try { action(path); return true } catch { return false } }
    const [outside, readOnly] = JSON.parse(fs.readFileSync(0))
    console.log([
      ...outside.filter(can((path) => fs.readFileSync(path))),
      ...[...outside, ...readOnly].filter(can((path) => fs.openSync(path, 'r+'))),
      ...[...outside, ...readOnly].filter(can((path) => fs.linkSync(fs.realpathSync(path), crypto.randomUUID()))),
    ], fs.statSync('a').nlink, fs.readFileSync('/opt/tools/b', 'utf8'))
    fs.writeFileSync('a', 'own')`, { input: JSON.stringify([outside, readOnly]) })
  expect(stdout).toBe('[] 1 kept\n')
  expect([await box.text('a'), ...outside.map((path) => readFileSync(path, 'utf8'))]).toEqual(['own', 'kept', 'kept', 'kept'])
  await box.close()
  await expect.poll(() => existsSync(box.locate('/repo')), { timeout: 30_000 }).toBe(false)
})

test('the next box clears away the folder of a process that was killed, and no other', async () => {
  const script = `
    fs.writeSync(1, (await import(${JSON.stringify(join(projectRoot, 'src/sandbox/seatbelt/folder.ts'))})).newFolder())
    process.kill(process.pid, 'SIGKILL')`
  const living = await open()
  const unowned = mkdtempSync(folderPrefix)
  onTestFinished(() => rmSync(unowned, { recursive: true }))
  const left = spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' }).stdout
  expect(left).toContain(folderPrefix)
  await open()
  await expect.poll(() => existsSync(left), { timeout: 30_000 }).toBe(false)
  expect([living.locate('/repo'), unowned].map(existsSync)).toEqual([true, true])
})

test("what one box builds works in the next, though it names the first one's folder", async () => {
  const built = scratch()
  const first = await open({ mounts: [{ host: built, guest: '/opt/built', writable: true }] })
  await first.sh('cd /opt/built && echo data > data && ln data twin && ln -s "$PWD/data" link && echo "cat $PWD/link" > run')
  await first.close()
  expect([readlinkSync(join(built, 'link')), statSync(join(built, 'data')).nlink]).toEqual(['/opt/built/data', 1])
  const next = await open({ mounts: [{ host: built, guest: '/opt/built' }] })
  expect(await next.sh('sh /opt/built/run')).toMatchObject({ code: 0, stdout: 'data\n' })
})

test("a tracked file that seems to name a box's folder stays as it is", async () => {
  const text = `${folderPrefix}abc123\n`
  const [sources, installed] = [folderOf({ tracked: text, twice: text }), folderOf({ twice: text, built: text })]
  const box = await open({ layers: [sources, installed], sources })
  expect((await box.sh('grep -l abc123 built tracked twice')).stdout).toBe('tracked\ntwice\n')
})

test('a locked link is not replaced unnoticed, and does not lock what it leads to', async () => {
  const layer = folderOf({ target: '' })
  symlinkSync('target', join(layer, 'config'))
  const box = await open({ layers: [layer], locked: ['config'] })
  expect(await box.sh('echo x > target')).toMatchObject({ code: 0 })
  const outcome = await box.sh('rm config').then(({ code }) => `exit ${code}`, ({ message }) => message)
  expect(outcome).toBe(process.platform === 'darwin' ? 'exit 1' : 'A command replaced /repo/config, which is locked.')
})

test('only whole guest paths are translated, and only once', () => {
  const locate = createLocator({ '/repo': '/tmp/b/repo', '/tmp': '/tmp/b/tmp', '/tmp/python': '/tmp/python' })
  const located = locate('cd /repo; PATH=/repo/bin:/tmp x --in="/repo/tmp" file:///repo/a >/tmp/out')
  expect(located).toBe('cd /tmp/b/repo; PATH=/tmp/b/repo/bin:/tmp/b/tmp x --in="/tmp/b/repo/tmp" file:///tmp/b/repo/a >/tmp/b/tmp/out')
  for (const text of [located, 'http://host/repo', 'http://tmp/a', 'src/repo', '/repository', '/tmp/python/bin', '*/tmp']) expect(locate(text)).toBe(text)
})

test("output loses the box's folder wherever its chunks end", () => {
  const folder = '/tmp/b1'
  const pieces = fc.array(fc.constantFrom(folder, '/', '/tmp', '/b', '1', 'é', '\n'))
  fc.assert(fc.property(pieces, fc.integer({ min: 1, max: 9 }), (parts, size) => {
    const [bytes, stripper, out] = [Buffer.from(parts.join('')), createStripper(folder), []]
    for (let at = 0; at < bytes.length; at += size) out.push(stripper.push(bytes.subarray(at, at + size)))
    expect(String(Buffer.concat([...out, stripper.end()]))).toBe(parts.join('').replaceAll(folder, ''))
  }), { seed: 1 })
})

test('the profile for macOS denies by default, hides other processes and terminals, locks packages and links by pattern, and allows only the loopback', () => {
  const [folder, modules] = ['/box', '/box/repo/node_modules']
  const layout = { folder, agent: ['node'], hidden: ['/Users'], readable: [], writable: ['/box/repo'], opened: [modules], lent: [] }
  const locks = { locked: ['/box/repo/test', `${modules}/vue`, `${modules}/.bin`], links: { '/box/repo/[id]/config': 'a' } }
  const profile = confineOnMac({ ...layout, ...locks, network: false })
  const [reading, writing] = profile.split('; File write')
  expect(reading).toMatch(/\(deny default .*\(allow mach-register .*\(deny file-read\*\s+\(regex \S+\s+\(subpath "\/Users"\)/s)
  expect(profile.match(/\(\w+ process-info-pidinfo.*/g)).toEqual([
    '(deny process-info-pidinfo)',
    '(allow process-info-pidinfo (target self))',
    '(allow process-info-pidinfo (target same-sandbox))',
  ])
  const unreadable = new RegExp(JSON.parse(/\(deny file-read\*\s+\(regex (".*")\)/.exec(reading)[1]))
  expect(['/dev/ttys001', '/dev/null'].map((path) => unreadable.test(path))).toEqual([true, false])
  expect(profile.match(/\(allow network.* ip .*|\(allow network\*\)/g)).toEqual([
    '(allow network-bind (local ip "*:*"))',
    '(allow network-inbound (local ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
  ])
  const denied = /\(deny file-write\*\n(.*?)\(with message/s.exec(writing)[1]
  const filters = [...denied.matchAll(/\((subpath|regex) (".*")\)/g)].map(([, kind, text]) => [kind, JSON.parse(text)])
  const isDenied = (path) => filters.some(([kind, text]) => (kind === 'regex' ? new RegExp(text).test(path) : `${path}/`.startsWith(`${text}/`)))
  const paths = ['test/a.ts', 'node_modules/vue/index.js', 'node_modules/@new/a', 'node_modules/.bin/tsc', '[id]/config', 'node_modules/.cache/a', 'src/a.ts']
  expect(paths.filter((path) => !isDenied(`/box/repo/${path}`))).toEqual(['node_modules/.cache/a', 'src/a.ts'])
})

test('with no process namespace, a child that has lost its parent and its group is still ended', () => {
  const marker = randomUUID()
  const orphan = `child_process.spawn('sh', ['-c', 'read line <&3; : ${marker}'], { detached: true, stdio: ['ignore', 'ignore', 'ignore', 3] }); console.log('up'); process.stdin.resume()`
  const script = `
    const [{ spawn, execFileSync }, { once }] = [await import('node:child_process'), await import('node:events')]
    const family = (await import(${JSON.stringify(join(projectRoot, 'src/sandbox/seatbelt/family.ts'))})).watchFamily()
    const parent = spawn(process.execPath, ['-e', fs.readFileSync(0, 'utf8')], { stdio: ['pipe', 'pipe', 'ignore', 'pipe'] })
    await once(parent.stdout, 'data')
    family.note()
    parent.kill('SIGKILL')
    await once(parent, 'exit')
    const count = () => execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\\n').filter((line) => line.endsWith(': ${marker}')).length
    const before = count()
    family.end()
    console.log(before, count())
    process.exit()`
  expect(execFileSync(process.execPath, ['-e', script], { input: orphan, encoding: 'utf8' })).toBe('1 0\n')
  expect(processesWith(marker)).toEqual([])
})

test('verify passes a sound change and fails a faulty one, and the background process keeps to the sandbox that is asked for', async () => {
  const sum = (body) => ({ 'sum.js': `export const sum = (a, b) => ${body}\n` })
  const repo = createRepo({
    files: {
      'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
      'sum.test.js': "import assert from 'node:assert'\nimport { test } from 'node:test'\nimport { sum } from './sum.js'\n\ntest('adds', () => assert.equal(sum(1, 2), 3))\n",
      ...sum('a + b'),
    },
  })
  const env = { MERGEPROOF_HOME: scratch(), MERGEPROOF_COLD: '' }
  onTestFinished(async () => void (await cli(['clean'], { env })))
  const verify = async (...flags) => (await cli(['verify', '--json', '--repo', repo, ...flags], { env })).json
  writeFiles(repo, sum('b + a'))
  expect(await verify('--quick')).toMatchObject({ ok: true, sandbox: process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap' })
  expect(await verify('--sandbox', 'seatbelt')).toMatchObject({ ok: true, sandbox: 'seatbelt', tests: [{ path: 'sum.test.js', status: 'passed' }] })
  writeFiles(repo, sum('a - b'))
  expect(await verify('--sandbox', 'seatbelt')).toMatchObject({ ok: false, sandbox: 'seatbelt', diagnostics: [{ gate: 'tests', path: 'sum.test.js', line: 5 }] })
})
