import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toChanges } from '../../src/core/tree.ts'
import { cli } from '../support/cli.ts'
import { createRepo, projectRoot, scratch, writeFiles } from '../support/repo.ts'
import { childrenOf, folderOf, isRunning, openBox, skipsQemu, useSmallGuest } from './support.ts'

useSmallGuest()

test.skipIf(skipsQemu)('`image` leaves a snapshot ready, and says what runs outside the guest and whether it is emulated', async () => {
  const { code, json, stderr } = await cli(['image', '--json'])
  expect({ code, json }).toMatchObject({ code: 0, json: { ok: true, sandbox: 'qemu' } })
  expect(stderr).toContain('downloaded in a bubblewrap box')
  expect(stderr.includes('emulated')).toBe(json.slowdown > 1)
})

test.skipIf(skipsQemu)('twenty restores in a row show nothing of one another, and each has its own randomness and the right time', async () => {
  const layers = [folderOf({ file: 'base\n' })]
  const look = `read -r kept <file; read -r random </proc/sys/kernel/random/uuid; read -r boot </proc/sys/kernel/random/boot_id
    echo $kept /repo/* /tmp/* ~/* /dev/shm/*; echo $random; echo $boot; date +%s`
  const leave = 'for dir in /repo /tmp ~ /dev/shm; do echo trace >$dir/trace; done; echo changed >file'
  const ids = new Set()
  for (let restores = 0; restores < 20; restores++) {
    const before = Date.now()
    const box = await openBox('qemu', { layers })
    const { code, stdout } = await box.sh(`set -e; ${look}; ${leave}`)
    const [seen, random, boot, seconds] = stdout.split('\n')
    expect({ code, seen }).toEqual({ code: 0, seen: 'base /repo/file /tmp/* /home/box/* /dev/shm/*' })
    expect(Number(seconds)).toBeGreaterThanOrEqual(Math.floor(before / 1000))
    expect(Number(seconds)).toBeLessThanOrEqual(Date.now() / 1000 + 1)
    ids.add(random).add(boot)
    await box.close()
  }
  expect(ids.size).toBe(40)
})

test.skipIf(skipsQemu)('what a command does to a writable mount is on the host when it ends', async () => {
  const host = folderOf({ 'gone/x': '', 'to-file/y': '', 'to-folder': '', kept: 'kept' })
  const box = await openBox('qemu', { mounts: [{ host, guest: '/repo', writable: true }, { host: join(folderOf({ one: 'lone' }), 'one'), guest: '/opt/one' }] })
  const script = 'rm -r gone to-*; cp /opt/one to-file; chmod +x to-file; mkdir to-folder many; ln -s ../kept to-folder/link; mkfifo pipe; i=0; while [ $i -lt 1001 ]; do : >many/$((i+=1)); done'
  expect(await box.sh(script)).toMatchObject({ code: 0 })
  await box.write(toChanges({ written: 'by the host' }))
  expect(readdirSync(host).sort()).toEqual(['kept', 'many', 'to-file', 'to-folder', 'written'])
  expect(readdirSync(join(host, 'many'))).toHaveLength(1001)
  expect([readFileSync(join(host, 'to-file'), 'utf8'), statSync(join(host, 'to-file')).mode & 0o777, readlinkSync(join(host, 'to-folder/link'))]).toEqual(['lone', 0o755, '../kept'])
})

test.skipIf(skipsQemu)('a monitor takes a cache whose path has a comma, and ends when Mergeproof is killed', async () => {
  const home = join(scratch(), 'a,b')
  symlinkSync(process.env.MERGEPROOF_HOME, home)
  const script = `
    const { backends } = await import(${JSON.stringify(join(projectRoot, 'src/sandbox/select.ts'))})
    await backends.find(({ name }) => name === 'qemu').open({ layers: [] }).then(() => console.log('open'), (error) => console.log(error.message))`
  const host = spawn(process.execPath, ['-e', script], { env: { ...process.env, MERGEPROOF_HOME: home } })
  const [said] = await once(host.stdout, 'data')
  const monitors = childrenOf(host.pid)
  host.kill('SIGKILL')
  expect([String(said), monitors.length]).toEqual(['open\n', 1])
  await expect.poll(() => monitors.filter(isRunning), { timeout: 30_000 }).toEqual([])
})

test.skipIf(skipsQemu)('a repository never gets into the box that has a network', async () => {
  await expect(openBox('qemu', { network: true, layers: [folderOf({ a: '' })] })).rejects.toThrow('not a microVM')
})

test.skipIf(skipsQemu)('a sound change passes and a faulty one fails, on tests that run on another kernel', async () => {
  const repo = createRepo({ files: {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' }, dependencies: { ms: '2.1.3' } }),
    'lib/hours.js': "import ms from 'ms'\nexport const hours = (text) => ms(text) / 3600000\n",
    'test/hours.test.js': `import assert from 'node:assert'
      import { release } from 'node:os'
      import { test } from 'node:test'
      import { hours } from '../lib/hours.js'
      test('a day', () => assert.deepEqual([hours('1d'), release().includes('-cloud-')], [24, true]))`,
  } })
  const verify = (divisor) => {
    writeFiles(repo, { 'lib/hours.js': `import ms from 'ms'\nexport const hours = (text) => ms(text) / ms('${divisor}')\n` })
    return cli(['verify', '--sandbox', 'qemu', '--json'], { cwd: repo })
  }
  const sound = await verify('1h')
  expect(sound).toMatchObject({ code: 0, json: { ok: true, sandbox: 'qemu', gates: expect.arrayContaining([expect.objectContaining({ name: 'tests', status: 'passed' })]) } })
  expect(await verify('1m')).toMatchObject({ code: 1, json: { ok: false, diagnostics: [{ gate: 'tests', path: 'test/hours.test.js' }] } })
})
