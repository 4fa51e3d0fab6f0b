import { existsSync, mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { remove } from '../../core/cache.ts'
import { keyOf } from '../../core/hash.ts'
import { cacheDir } from '../../core/home.ts'
import type { Box, Warming } from '../types.ts'
import { type Guest, wake } from './boxes.ts'
import { cachedWithin, discard } from './evict.ts'
import { identityOf, run } from './host.ts'
import { saveTimeoutMs } from './limits.ts'

const from = (dir: string, guest: Guest): Guest => ({ ...guest, snapshot: { ...guest.snapshot, dir } })

/** Runs a guest on a copy of the plain snapshot, and saves it over that copy. The folder is left empty if that is not wanted. */
async function take(guest: Guest, { heat }: Warming, dir: string): Promise<void> {
  let opening: ReturnType<typeof wake> | undefined
  async function open(): Promise<Box> {
    opening ??= run('cp', ['-R', '--preserve=mode', '--sparse=always', `${guest.snapshot.dir}/.`, dir]).then(() => wake(from(dir, guest), true))
    return (await opening).box
  }
  let wanted: boolean
  try {
    wanted = (await heat(open)) && opening !== undefined
    if (wanted) {
      const { connection } = await opening!
      const timer = setTimeout(() => connection.close('The microVM could not be saved in time.'), saveTimeoutMs * guest.snapshot.slowdown)
      await connection.call({ type: 'detach' }).done.then(connection.save).finally(() => clearTimeout(timer))
    }
  } finally {
    await opening?.then(({ box }) => box.close(), () => {})
  }
  // Memory that a power cut has torn would look whole.
  if (wanted) await run('sync', [join(dir, 'memory'), join(dir, 'state')])
  else await remove(dir).then(() => mkdirSync(dir))
}

/** As `Sandbox.clone`. */
export async function cloneWarm(guest: Guest, warming: Warming): Promise<Box | undefined> {
  const { snapshot, disks, contents, env, writable } = guest
  if (contents.changes.length > 0 || writable.size > 0) throw new Error('A box that is to be saved takes no changes and no writable mount.')
  // Its memory holds the project's variables.
  mkdirSync(cacheDir('vm-warm'), { recursive: true, mode: 0o700 })
  // The guest has mounted these very disks, so one that was evicted and made again needs another snapshot.
  const key = keyOf(basename(snapshot.dir), disks.map(identityOf), contents, env, warming.key)
  const dir = await cachedWithin('vm-warm', key, (aside) => take(guest, warming, aside), warming.signal)
  if (!existsSync(join(dir, 'state'))) return undefined
  const forget = () => discard(dir)
  const { box } = await wake(from(dir, guest)).catch((error: unknown) => forget().then(() => Promise.reject(error)))
  return { ...box, forget }
}
