import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { cacheDir } from '../../src/core/home.ts'
import { toChanges } from '../../src/core/tree.ts'
import { diskOf } from '../../src/sandbox/microvm/disks.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { folderOf } from './support.ts'

/** Knows nothing of snapshots. It counts its requests, and talks all the while. */
const worker = `let asked = 0
  setInterval(() => console.error('noise'), 100)
  process.stdin.on('data', () => console.log(JSON.stringify({ asked: ++asked, file: fs.readFileSync('file', 'utf8'), random: require('crypto').randomBytes(16).toString('hex'), now: Date.now() })))`

async function ask(box) {
  const { stdin, stdout } = box.spawn(['node', '-e', worker])
  stdin.write('\n')
  return JSON.parse(await once(stdout, 'data'))
}

export function describeWarmSnapshots(name) {
  /** `clone` gives boxes of one new key, which end with the test. */
  async function setUp(heating = async (open) => Boolean(await ask(await open()))) {
    const [sandbox, key, heat] = [await selectSandbox(name), randomUUID(), vi.fn(heating)]
    const layer = folderOf({ file: 'base', locked: '' })
    async function clone(more = {}) {
      const box = await sandbox.clone({ layers: [layer], locked: ['locked'], ...more }, { key, heat })
      onTestFinished(() => box?.close())
      return box
    }
    return { layer, heat, clone }
  }

  describe(`warm snapshots of ${name}`, () => {
    test('clones share one heating and nothing else, keep their locks, and have their own randomness and the right time', async () => {
      const { heat, clone } = await setUp()
      const randoms = new Set()
      async function use(box, index) {
        await box.write(toChanges({ file: `change ${index}` }))
        const { now, random, ...told } = await ask(box)
        expect(told).toEqual({ asked: 2, file: `change ${index}` })
        expect(Math.abs(Date.now() - now)).toBeLessThan(60_000)
        const { stdout } = await box.exec(['sh', '-c', 'echo /repo/* /tmp/*; touch /tmp/trace trace; echo x >locked || echo refused'])
        expect(stdout).toBe('/repo/file /repo/locked /tmp/*\nrefused\n')
        randoms.add(random)
        await box.close()
      }
      for (const [index, box] of (await Promise.all([clone(), clone()])).entries()) await use(box, index)
      await use(await clone(), 2)
      expect([heat.mock.calls.length, randoms.size]).toEqual([1, 3])
    })

    test('a box that has a change, or has died, is not saved', async () => {
      const { heat, clone } = await setUp()
      await expect(clone({ changes: toChanges({ file: '' }) })).rejects.toThrow('takes no changes')
      heat.mockImplementationOnce(async (open) => (await open()).close().then(() => true))
      await expect(clone()).rejects.toThrow('closed')
      expect(await ask(await clone())).toMatchObject({ asked: 2, file: 'base' })
    })

    test('a snapshot that is forgotten, or cannot be restored, is taken again', async () => {
      const { heat, clone } = await setUp()
      const older = readdirSync(cacheDir('vm-warm'))
      await (await clone()).forget()
      expect(await ask(await clone())).toMatchObject({ asked: 2 })
      const [entry] = readdirSync(cacheDir('vm-warm')).filter((each) => !older.includes(each))
      rmSync(cacheDir('vm-warm', entry, 'state'))
      writeFileSync(cacheDir('vm-warm', entry, 'state'), 'torn')
      await expect(clone()).rejects.toThrow(/./)
      expect(await ask(await clone())).toMatchObject({ asked: 2 })
      expect(heat).toHaveBeenCalledTimes(3)
    })

    test('a box that is not worth saving is heated only once', async () => {
      const { heat, clone } = await setUp(async (open) => open().then(() => false))
      expect([await clone(), await clone(), heat.mock.calls.length]).toEqual([undefined, undefined, 1])
    })

    test('a disk that is evicted, even as its snapshot is taken, is made again with a new snapshot', async () => {
      const { layer, heat, clone } = await setUp()
      const disk = await diskOf(layer)()
      heat.mockImplementationOnce(async (open) => open().then(() => (rmSync(dirname(disk), { recursive: true }), true)))
      expect(await ask(await clone())).toMatchObject({ asked: 2, file: 'base' })
      expect([heat.mock.calls.length, existsSync(disk)]).toEqual([2, true])
    })
  })
}
