import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { toChanges } from '../../src/core/tree.ts'
import { projectRoot, scratch } from '../support/repo.ts'
import { childrenOf, folderOf, isRunning, openBox, processesWith, promises } from './support.ts'

const patiently = { timeout: 60_000 }
/** Leaves a child running, which says so. */
const background = (marker) => `sh -c 'echo up; sleep 1000; : ${marker}' &`
/** The same, in a session of its own. macOS has no `setsid`. */
const daemon = (marker) => `${process.platform === 'linux' ? 'setsid' : "perl -MPOSIX -e 'setsid; exec @ARGV'"} ${background(marker)}`

/** Holds a back end to what every box must do, and to each guarantee that it states. */
export const describeConformance = (name, options = {}) => describe(`the ${name} sandbox`, options, () => {
  const has = (guarantee) => promises(name, guarantee)
  // A guest's processes are not the host's. There they are known by a lock that they inherit, which is free once all have ended.
  const marked = (marker, script) => (has('own-kernel') ? `exec 9>/tmp/${marker}; flock -s 9; ${script}` : script)
  const isAlive = async (box, marker) => (has('own-kernel') ? (await box.sh(`flock -n /tmp/${marker} true`)).code !== 0 : processesWith(marker).length > 0)

  describe('files', () => {
    test('layers and changes merge, and no write reaches a layer or the next box', async () => {
      const layers = [folderOf({ a: 'low', b: 'low', 'gone/x': '', 'src/c': 'low' }), folderOf({ a: 'high' })]
      const changes = [
        { path: 'gone', content: Buffer.from('#!/bin/sh\necho ran'), mode: 'executable' },
        { path: 'gone/x', content: null, mode: 'file' },
        { path: 'new/link', content: Buffer.from('../b'), mode: 'symlink' },
        ...toChanges({ b: 'changed' }),
      ]
      const box = await openBox(name, { layers, changes })
      const result = await box.sh('echo er >> src/c && cat a new/link src/c && ./gone && rm -r src && mkdir src && ls src && touch /tmp/t ~/t')
      expect(result).toMatchObject({ code: 0, stdout: 'highchangedlower\nran\n' })
      expect(readFileSync(join(layers[0], 'src/c'), 'utf8')).toBe('low')
      expect(statSync(join(layers[0], 'src/c')).uid).toBe(process.getuid())
      const next = await openBox(name, { layers })
      expect(await next.sh('cat b src/c; find /tmp ~ -mindepth 1')).toMatchObject({ code: 0, stdout: 'lowlow' })
    })

    test('locked paths cannot be written, replaced or renamed away', async () => {
      const files = ['src/deep/a.test.ts', 'test/b.ts', 'odd #[id] \\\t/é,:\n.ts', 'node_modules/dep/index.js']
      const layer = folderOf({ ...Object.fromEntries(files.map((path) => [path, 'kept'])), 'src/deep/a.ts': '', target: 'kept' })
      symlinkSync('target', join(layer, 'config'))
      const locked = [files[0], 'test', files[2], 'node_modules', 'added/deep/c.test.ts', 'config', 'absent/d.ts']
      const box = await openBox(name, { layers: [layer], locked, changes: toChanges({ 'added/deep/c.test.ts': 'kept' }), scratch: ['node_modules/.cache', 'node_modules/.cache/in'] })
      const paths = [...files, 'added/deep/c.test.ts']
      // Where a link cannot be locked, seatbelt.test.ts shows that its loss is noticed.
      const links = has('own-files') || process.platform === 'darwin' ? ['config'] : []
      const { stdout } = await box.node(`
        const fs = require('fs'), done = []
        const attempt = (label, action) => { try { action(); done.push(label) } catch {} }
        for (const path of ${JSON.stringify([...paths, ...links])}) {
          if (path !== 'config') {
            attempt('write ' + path, () => fs.writeFileSync(path, 'x'))
            attempt('chmod ' + path, () => fs.chmodSync(path, 0))
            attempt('link ' + path, () => fs.linkSync(path, 'src/deep/alias'))
          }
          attempt('delete ' + path, () => fs.unlinkSync(path))
          attempt('replace ' + path, () => { fs.writeFileSync(path + '~', 'x'); fs.renameSync(path + '~', path) })
          for (let part = path; part !== '.'; part = require('path').dirname(part)) attempt('rename ' + part, () => fs.renameSync(part, part + '.old'))
        }
        attempt('add', () => fs.writeFileSync('test/new.ts', ''))
        attempt('neighbour', () => fs.writeFileSync('src/deep/a.ts', 'x'))
        attempt('scratch', () => fs.writeFileSync('node_modules/.cache/in/x', 'x'))
        console.log(JSON.stringify(done))`)
      expect(JSON.parse(stdout)).toEqual(['neighbour', 'scratch'])
      expect(await box.sh('umount test || mount -o remount,rw,bind test || unshare -Ur true || echo refused')).toMatchObject({ stdout: 'refused\n' })
      await expect(box.write(toChanges({ free: '', 'test/b.ts': 'x' }))).rejects.toThrow('test/b.ts is locked')
      expect(await box.read('free')).toBeUndefined()
      for (const path of [...paths, 'config']) expect(await box.text(path)).toBe('kept')
    })

    test.runIf(has('own-files'))('more locks than a command line could name all hold', async () => {
      const files = Object.fromEntries(Array.from({ length: 3100 }, (_, n) => [`src/${n % 50}/${n}.test.ts`, '']))
      const box = await openBox(name, { changes: toChanges({ ...files, 'src/0/free.ts': '' }), locked: Object.keys(files) })
      expect(await box.sh('find . -type f -writable')).toMatchObject({ code: 0, stdout: './src/0/free.ts\n' })
    })

    test('only a writable mount reaches the host, and what it holds serves later boxes', async () => {
      const [input, output] = [folderOf({ a: 'in' }), folderOf({ 'old/b': 'old' })]
      const box = await openBox(name, { mounts: [{ host: input, guest: '/repo/in' }, { host: output, guest: '/repo', writable: true }] })
      expect(await box.sh('umask 077; cat in/a >> old/b && cp in/a c && ! touch in/a && ! touch /usr/x && ! touch /x')).toMatchObject({ code: 0 })
      await box.close()
      expect(readFileSync(join(output, 'old/b'), 'utf8')).toBe('oldin')
      const next = await openBox(name, { layers: [output] })
      expect(await next.sh('echo ! >> c; cat c')).toMatchObject({ stdout: 'in!\n' })
    })

    test('links never lead a read, a write or a mount out of the tree', async () => {
      const outside = folderOf({ file: 'host' })
      const layer = scratch()
      symlinkSync(outside, join(layer, 'folder'))
      symlinkSync(join(outside, 'file'), join(layer, 'file'))
      const box = await openBox(name, { layers: [layer] })
      await box.sh('mkfifo pipe; ln -s /proc/self/status agent; ln -s /dev/zero endless')
      for (const path of ['file', 'folder/file', 'pipe', 'agent', 'endless', 'absent', '.']) expect(await box.read(path), path).toBeUndefined()
      await expect(box.write(toChanges({ 'folder/file': 'x' }))).rejects.toThrow('is a link')
      await expect(box.write(toChanges({ '../tmp/x': 'x' }))).rejects.toThrow('not a plain path')
      await box.write(toChanges({ file: 'x', pipe: 'y' }))
      expect([await box.text('file'), await box.text('/repo/pipe'), readFileSync(join(outside, 'file'), 'utf8')]).toEqual(['x', 'y', 'host'])
      for (const spec of [{ scratch: ['folder/x'] }, { locked: ['folder/file'] }, { mounts: [{ host: outside, guest: '/repo/folder' }] }]) {
        await expect(openBox(name, { layers: [layer], ...spec })).rejects.toThrow('is a link')
      }
    })

    test('a watcher sees a write, and large binary files travel whole', async () => {
      const box = await openBox(name, { layers: [folderOf({ 'src/a.ts': 'the old text', 'src/a.test.ts': '' })], locked: ['src/a.test.ts'] })
      const watchers = ['src', 'src/a.ts'].map((path) => box.spawn(['node', '-e', `fs.watch('${path}', () => process.exit(7)); console.log('up')`]))
      await Promise.all(watchers.map(({ stdout }) => once(stdout, 'data')))
      const content = Buffer.alloc(5_000_000, Buffer.from([0, 255, 10, 13, 128]))
      await box.write([...toChanges({ 'src/a.ts': 'new' }), { path: 'big', content, mode: 'file' }])
      expect(await Promise.all(watchers.map(({ exited }) => exited))).toEqual([{ code: 7 }, { code: 7 }])
      expect(await box.text('src/a.ts')).toBe('new')
      expect((await box.read('big')).equals(content)).toBe(true)
    })
  })

  describe('isolation', () => {
    test.runIf(has('own-loopback') || process.platform === 'linux')('a listener on the host is reached only with a network, and one in the box always', async () => {
      const server = createServer((socket) => socket.end('host')).listen(0, '127.0.0.1')
      onTestFinished(() => void server.close())
      await once(server, 'listening')
      const { port } = server.address()
      const call = `net.connect(${port}, '127.0.0.1').on('data', (d) => console.log('' + d)).on('error', (e) => console.log(e.code))`
      expect((await (await openBox(name, { network: true })).node(call)).stdout).toBe('host\n')
      const box = await openBox(name)
      expect((await box.node(call)).stdout).toBe('ECONNREFUSED\n')
      expect((await box.node('console.log(Object.keys(os.networkInterfaces()).join())')).stdout).toBe('lo\n')
      await once(box.spawn(['node', '-e', `net.createServer((s) => s.end('box')).listen(${port}, '127.0.0.1', () => console.log('up'))`]).stdout, 'data')
      expect((await box.node(call)).stdout).toBe('box\n')
    })

    test('no host variable or file is visible', async () => {
      vi.stubEnv('HOST_ONLY', 'leaked')
      onTestFinished(() => void vi.unstubAllEnvs())
      const box = await openBox(name, { env: { BOX: 'a b\n$c', PATH: '/repo/bin' } })
      const env = JSON.parse((await box.node('console.log(JSON.stringify(process.env))', { env: { ONE: '' } })).stdout)
      expect(Object.keys(env).filter((key) => !/^_*CF/.test(key)).sort()).toEqual(['BOX', 'HOME', 'LANG', ...(has('own-files') ? [] : ['MERGEPROOF_BOX']), ...(box.slowdown > 1 ? ['MERGEPROOF_SLOWDOWN'] : []), 'ONE', 'PATH', 'PWD', 'TMPDIR'])
      expect(env).toMatchObject({ BOX: 'a b\n$c', PATH: expect.stringMatching(/^\/repo\/bin:/) })
      // Through stdin, where no path is translated.
      const input = JSON.stringify([join(folderOf({ file: 'host' }), 'file'), join(projectRoot, 'README.md'), '/etc/shadow', '/proc/1/root/etc/shadow'])
      const readable = 'JSON.parse(fs.readFileSync(0)).filter((path) => { try { return fs.readFileSync(path) } catch {} })'
      expect((await box.node(`console.log(${readable})`, { input })).stdout).toBe('[]\n')
      expect((await box.sh('cat /proc/[0-9]*/environ')).stdout).not.toContain('leaked')
    })

    test.runIf(has('own-files') && has('own-processes'))('no host folder or other process is visible, and the user is nobody of the host', async () => {
      const box = await openBox(name)
      const hidden = [homedir(), folderOf({ file: '' }), box.guestPath(join(projectRoot, 'src')) + '/../.git', '/etc/shadow', '/run', '/var']
      expect((await box.node(`console.log(${JSON.stringify(hidden)}.filter(fs.existsSync))`)).stdout).toBe('[]\n')
      expect((await box.sh('cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline')).stdout).not.toMatch(/vitest|main\.ts/)
      expect((await box.sh('id -un; grep ^CapEff /proc/self/status; ls /proc/$$/fd; :')).stdout).toMatch(/^box\nCapEff:\s0+\n0\n1\n2\n$/)
    })

    test("Node, npm, git and our code run, but our packages never satisfy the repository's imports", async () => {
      const box = await openBox(name)
      expect((await box.sh('node -v && npm -v && git init -q && echo ok')).stdout).toMatch(new RegExp(`^${process.version}\n[\\d.]+\nok\n$`))
      const ours = box.guestPath(join(projectRoot, 'src/core/plan.ts'))
      expect(await box.exec(['node', ours])).toMatchObject({ code: 0 })
      expect(await box.sh(`touch ${ours}`)).toMatchObject({ code: 1 })
      expect((await box.node("require('zod')")).stderr).toContain("Cannot find module 'zod'")
    })
  })

  describe('commands', () => {
    test('input, output and exits are reported as they were', async () => {
      const box = await openBox(name, { layers: [folderOf({ 'a b/x': '' })] })
      expect(await box.sh('cat; pwd >&2; exit 3', { input: 'é\n', cwd: 'a b' })).toMatchObject({ code: 3, stdout: 'é\n', stderr: '/repo/a b\n' })
      expect(await box.exec(['echo', '$HOME;', '--help'], { input: 'unread'.repeat(100_000) })).toMatchObject({ code: 0, stdout: '$HOME; --help\n' })
      expect(await box.exec(['no-such-program'])).toMatchObject({ code: 127 })
      expect(await box.sh('kill -9 $$')).toMatchObject({ code: null })
      await expect(box.sh('true', { cwd: 'absent' })).rejects.toThrow('no folder /repo/absent')
      await box.sh('chmod 0 "a b"')
      await expect(box.sh('true', { cwd: 'a b' })).rejects.toThrow('could not start')
      const cat = box.spawn(['cat'])
      cat.stdin.end('resident')
      expect([await text(cat.stdout), await cat.exited]).toEqual(['resident', { code: 0 }])
    })

    test('an endless loop and a flood of output end at their caps', async () => {
      const box = await openBox(name, { caps: { outputBytes: 1000 } })
      expect(await box.sh('trap "" TERM; while :; do :; done', { timeoutMs: 200 })).toMatchObject({ code: null, cap: 'time' })
      expect(await box.exec(['yes'])).toMatchObject({ code: null, cap: 'output', stdout: 'y\n'.repeat(500) })
      expect(await box.sh('yes >&2')).toMatchObject({ code: null, cap: 'output' })
    })

    test.runIf(has('resource-caps'))('floods of memory, processes and files end at their caps', async () => {
      const box = await openBox(name, { caps: { memoryMb: 150, processes: 40, diskMb: 8 } })
      const bystander = box.spawn(['cat'])
      const hog = "node -e 'const held = Buffer.alloc(80e6, 1); setInterval(() => held.length, 1000)'"
      expect(await box.sh(`(setsid ${hog} &); ${hog}`, patiently)).toMatchObject({ code: null, cap: 'memory' })
      const flood = await box.sh('for n in $(seq 100); do sleep 1000 & echo $n; done')
      expect(flood.stderr).toMatch(/fork/i)
      expect(flood.stdout.split('\n').length).toBeLessThan(41)
      const filled = await box.sh('for dir in /repo /tmp ~ /dev/shm; do head -c 3000000 /dev/zero > $dir/f; echo $?; done')
      expect(filled.stdout).toBe('0\n0\n1\n1\n')
      bystander.stdin.end()
      expect(await bystander.exited).toEqual({ code: 0 })
    })

    test('a command that is ended as it starts leaves nothing running', async () => {
      const [box, marker] = [await openBox(name), randomUUID()]
      for (let timeoutMs = 0; timeoutMs < 25; timeoutMs += box.slowdown > 1 ? 6 : 1) expect(await box.sh(marked(marker, `sleep 1000; : ${marker}`), { timeoutMs })).toMatchObject({ cap: 'time' })
      await expect.poll(() => isAlive(box, marker), patiently).toBe(false)
    })

    test.each(['exit', 'kill', 'abort', 'close'])('children do not outlive %s', async (ending) => {
      // Without a process table for each command, a child that leaves its group ends only with the box.
      const child = has('own-processes') || ending === 'close' ? daemon : background
      const [box, marker, abort] = [await openBox(name), randomUUID(), new AbortController()]
      const command = box.spawn(['sh', '-c', marked(marker, `${child(marker)} read line`)], { signal: abort.signal })
      await once(command.stdout, 'data')
      expect(await isAlive(box, marker)).toBe(true)
      const machines = childrenOf(process.pid)
      expect(machines).not.toEqual([])
      await { exit: () => command.stdin.end('\n'), kill: command.kill, abort: () => abort.abort(), close: box.close }[ending]()
      expect(await command.exited).toEqual({ code: ending === 'exit' ? 0 : null })
      await expect.poll(() => (ending === 'close' && has('own-kernel') ? machines.some(isRunning) : isAlive(box, marker)), patiently).toBe(false)
    })

    test("a box gets no open file of its host process, dies when that is killed, and leaves only its agent's compiled code", async () => {
      const [marker, home] = [randomUUID(), scratch()]
      const script = `
        const { selectSandbox } = await import(${JSON.stringify(join(projectRoot, 'src/sandbox/select.ts'))})
        const box = await (await selectSandbox('${name}')).open({ layers: [] })
        box.spawn(['sh', '-c', ${JSON.stringify(`touch a /tmp/a; [ -e /proc/$$/fd/40 ] && echo leaked; ${daemon(marker)} wait`)}]).stdout.pipe(process.stdout)`
      const stdio = [...Array.from({ length: 40 }, (_, fd) => (fd === 1 ? 'pipe' : 'ignore')), 'pipe']
      // In a new home, a guest's image would be built again.
      const cache = has('own-kernel') ? {} : { MERGEPROOF_HOME: home }
      const host = spawn(process.execPath, ['-e', script], { stdio, env: { ...process.env, ...cache, TMPDIR: home } })
      const [said] = await once(host.stdout, 'data')
      const machines = childrenOf(host.pid)
      host.kill('SIGKILL')
      expect(machines).not.toEqual([])
      await expect.poll(() => machines.filter(isRunning), patiently).toEqual([])
      expect(String(said)).toBe('up\n')
      await expect.poll(() => processesWith(marker), patiently).toEqual([])
      expect(readdirSync(home, { recursive: true }).filter((path) => !path.startsWith('cache/runtime/agent')).sort()).toEqual(has('own-kernel') ? [] : ['cache', 'cache/runtime'])
    })

    test('a box that is closed, aborted or cannot open says so', async () => {
      const box = await openBox(name)
      await expect(box.sh('sleep 1000', { signal: AbortSignal.timeout(50) })).rejects.toThrow('timeout')
      await Promise.all([expect(box.sh('sleep 1000')).rejects.toThrow('closed'), box.close()])
      await expect(box.read('a')).rejects.toThrow('closed')
      expect(await text(box.spawn(['true']).stderr)).toContain('closed')
      await expect(openBox(name, { layers: [join(scratch(), 'absent')] })).rejects.toThrow('absent')
    })
  })
})
