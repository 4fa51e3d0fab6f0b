import { existsSync, linkSync, mkdirSync, readFileSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { claimedEntries } from '../../src/core/cache.ts'
import { cacheDir } from '../../src/core/home.ts'
import { contentsOf, openBox } from '../../src/sandbox/box.ts'
import { talk } from '../../src/sandbox/connection.ts'
import { readFrames, writeFrame } from '../../src/sandbox/frames.ts'
import { diskOf } from '../../src/sandbox/microvm/disks.ts'
import { evict } from '../../src/sandbox/microvm/evict.ts'
import { provideImage } from '../../src/sandbox/microvm/image.ts'
import { withOutputs } from '../../src/sandbox/microvm/outputs.ts'
import { cli } from '../support/cli.ts'
import { scratch, writeFiles } from '../support/repo.ts'
import { folderOf, skipsQemu } from './support.ts'

function newHome() {
  const home = scratch()
  vi.stubEnv('MERGEPROOF_HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
  return home
}

/** A box whose agent is `answer`, which may say anything. Its mount 0 is writable. */
function scriptedBox(answer, { host = scratch(), caps = {} } = {}) {
  const [toAgent, fromAgent, end] = [new PassThrough(), new PassThrough(), Promise.withResolvers()]
  readFrames(toAgent, ([id, request]) => {
    const reply = (message) => writeFrame(fromAgent, [id, message])
    if (request.type === 'open') reply({ type: 'done' })
    else answer(request.type, reply, fromAgent)
  })
  const contents = contentsOf({ layers: [], caps })
  return openBox(withOutputs(talk({ ended: end.promise, kill: () => end.resolve('killed') }, toAgent, fromAgent), new Map([['0', host]]), contents.caps), contents, {})
}

const sending = (changes, more = false) => (type, reply) => reply({ type: 'done', ...(type === 'collect' ? { changes, more } : { exit: { code: 0 } }) })
const file = (path) => ({ path, content: Buffer.from('x'), mode: 'file' })

test('frames arrive whole, however the stream is cut', async () => {
  const bytes = fc.uint8Array().map((array) => Buffer.from(array))
  const values = fc.array(fc.record({ text: fc.string({ unit: 'binary' }), data: bytes, list: fc.array(fc.option(bytes)) }, { noNullPrototype: true }))
  await fc.assert(fc.asyncProperty(values, fc.integer({ min: 1, max: 40 }), async (sent, step) => {
    const [whole, stream, received] = [[], new PassThrough(), []]
    for (const value of sent) writeFrame({ write: (frame) => whole.push(frame) } as never, value)
    readFrames(stream, (value) => received.push(value))
    for (let rest = Buffer.concat(whole); rest.length > 0; rest = rest.subarray(step)) {
      stream.write(rest.subarray(0, step))
      await setImmediate()
    }
    expect(received).toEqual(sent)
  }), { seed: 9, numRuns: 30 })
})

describe('a guest is not believed', () => {
  test.each([
    ['a frame of 4 GB', (_reply, raw) => raw.write(Buffer.from('ffffffff00000002', 'hex')), 'too large'],
    ['text that is not JSON', (_reply, raw) => raw.write(Buffer.from('00000001000000017b', 'hex')), 'broke its protocol'],
    ['a buffer that is not there', (reply) => reply({ type: 'stdout', data: { '\0bytes': 99 } }), 'outside its frame'],
    ['an exit code that is text', (reply) => reply({ type: 'done', exit: { code: '0' } }), 'unknown form'],
    ['output beyond the cap', (reply) => reply({ type: 'stdout', data: Buffer.alloc(11) }), 'more output than its cap'],
  ])('%s ends the box', async (_title, say, message) => {
    const box = await scriptedBox((type, reply, raw) => type === 'spawn' && say(reply, raw), { caps: { outputBytes: 10 } })
    await expect(box.exec(['true'])).rejects.toThrow(message)
  })

  test('a bad path ends the box', async () => {
    const box = await scriptedBox(sending([file('1/a')]))
    await expect(box.exec(['true'])).rejects.toThrow('no writable mount')
    await expect(box.read('a')).rejects.toThrow('no writable mount')
  })

  test('silence ends the box', async () => {
    const [running, reading] = [await scriptedBox(() => {}), await scriptedBox(() => {})]
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    await Promise.all([expect(running.exec(['true'])).rejects.toThrow('did not end a command'), expect(reading.read('a')).rejects.toThrow('did not read'), vi.runAllTimersAsync()])
  })

  test('its files land only in a writable mount, through no link, and up to the cap', async () => {
    const outside = folderOf({ kept: '', 'mount/a': '' })
    const host = join(outside, 'mount')
    symlinkSync(outside, join(host, 'link'))
    const run = async (answer) => (await scriptedBox(answer, { host, caps: { diskMb: 1 } })).exec(['true'])
    await expect(run(sending([file('0/../escaped')]))).rejects.toThrow('not a plain path')
    for (const path of ['1/a', '0']) await expect(run(sending([file(path)]))).rejects.toThrow('no writable mount')
    await expect(run(sending([file('0/link/escaped')]))).rejects.toThrow('is a link')
    await expect(run(sending([{ path: '0/new', content: Buffer.from('..'), mode: 'symlink' }, file('0/new/escaped')]))).rejects.toThrow('is a link')
    await run(sending([{ ...file('0/link/kept'), content: null }]))
    await expect(run(sending([file('0/again')], true))).rejects.toThrow('more than 1 MB')
    expect(readdirSync(outside).sort()).toEqual(['kept', 'mount'])
  })
})

describe('the cache', () => {
  test.skipIf(skipsQemu)("a folder's disk is made once, made again when a file changes, and freed by `clean`", async () => {
    const home = newHome()
    const folder = folderOf({ 'a/b': 'one' })
    const first = await diskOf(folder)()
    expect(await diskOf(folder)()).toBe(first)
    writeFileSync(join(folder, 'a/b'), 'two')
    expect(await diskOf(folder)()).not.toBe(first)
    mkdirSync(cacheDir('vm-snapshots', 'old'), { recursive: true })
    writeFileSync(cacheDir('vm-snapshots', 'old/memory'), 'x')
    expect((await cli(['clean', '--json'], { env: { MERGEPROOF_HOME: home } })).json).toMatchObject({ removed: 1, inUse: 2 })
    expect(existsSync(cacheDir('vm-snapshots', 'old'))).toBe(false)
  })

  test.skipIf(skipsQemu)("a disk of `node_modules` neither holds nor follows the caches that the host's tools keep there", async () => {
    newHome()
    const folder = join(folderOf({ 'node_modules/.pnpm/a/.cache/b': 'a package', 'node_modules/.cache/b': 'a private note' }), 'node_modules')
    const first = await diskOf(folder)()
    expect(['a package', 'a private note'].map((text) => readFileSync(first).includes(text))).toEqual([true, false])
    writeFiles(folder, { '.cache/c': '', '.vite/d': '', '.vitest-cache/e': '' })
    expect(await diskOf(folder)()).toBe(first)
    writeFiles(folder, { '.pnpm/a/.cache/b': 'another package' })
    expect(await diskOf(folder)()).not.toBe(first)
  })

  test.skipIf(skipsQemu)("a cache entry keeps its disk, and so its snapshots, in a process that comes after its files were linked", async () => {
    newHome()
    async function inNewProcess() {
      vi.resetModules()
      const [{ cached }, disks] = [await import('../../src/core/cache.ts'), await import('../../src/sandbox/microvm/disks.ts')]
      const entry = await cached('sources', 'one', async (dir) => writeFiles(dir, { a: '' }))
      return { entry, disk: await disks.diskOf(entry)() }
    }
    const first = await inNewProcess()
    linkSync(join(first.entry, 'a'), join(first.entry, '../link'))
    expect(await inNewProcess()).toEqual(first)
  })

  test('snapshots that overflow their room go, the longest idle first, and never one that was just handed out', async () => {
    newHome()
    for (const [name, hours] of Object.entries({ fresh: 0, recent: 1, old: 2, oldest: 3 })) {
      mkdirSync(cacheDir('vm-snapshots', name), { recursive: true })
      writeFileSync(cacheDir('vm-snapshots', name, 'memory'), Buffer.alloc(100_000, 1))
      utimesSync(cacheDir('vm-snapshots', name), 0, Date.now() / 1000 - hours * 3600)
    }
    await evict('vm-snapshots', 250_000)
    expect(readdirSync(cacheDir('vm-snapshots')).sort()).toEqual(['fresh', 'recent'])
    await evict('vm-snapshots', 0)
    expect(readdirSync(cacheDir('vm-snapshots'))).toEqual(['fresh'])
  })

  test('a rebuild that fails leaves the working image', async () => {
    newHome()
    vi.stubEnv('PATH', scratch())
    await expect(provideImage()).rejects.toThrow("apt's sources")
    const [image] = claimedEntries()
    writeFiles(image, { system: 'working' })
    await expect(provideImage({ rebuild: true })).rejects.toThrow("apt's sources")
    expect([readdirSync(cacheDir('vm-images')).length, readdirSync(image)]).toEqual([1, ['system']])
  })

  test.skipIf(skipsQemu)('nothing is built for a microVM that was not asked for, or whose settings are wrong', async () => {
    const env = { MERGEPROOF_HOME: newHome() }
    expect((await cli(['doctor'], { cwd: scratch(), env })).stdout).toContain('--sandbox qemu')
    expect(await cli(['image'], { env: { ...env, MERGEPROOF_VM_PACKAGES: '-oDir=/' } })).toMatchObject({ code: 2, stderr: expect.stringContaining('not the name of a Debian package') })
    expect(await cli(['image'], { env: { ...env, MERGEPROOF_VM_MEMORY_MB: 'lots' } })).toMatchObject({ code: 2, stderr: expect.stringContaining('takes a whole number') })
    expect(readdirSync(cacheDir()).filter((kind) => kind.startsWith('vm-'))).toEqual([])
  })
})
