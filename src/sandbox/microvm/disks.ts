import { createHash, randomUUID } from 'node:crypto'
import { chmodSync, copyFileSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isSettled, remove } from '../../core/cache.ts'
import { keyOf } from '../../core/hash.ts'
import { strangerId } from '../bubblewrap/layout.ts'
import { megabyte } from '../limits.ts'
import { cachedWithin } from './evict.ts'
import { loneFile } from './guest/layout.ts'
import { run } from './host.ts'
import { slotBytes } from './limits.ts'

/** EROFS needs no size in advance, no privilege to make, and no work from the guest to read. */
export async function makeDisk(folder: string, disk: string, owner: number, without: string[] = []): Promise<void> {
  await run('mkfs.erofs', ['--quiet', '-x-1', `--force-uid=${owner}`, `--force-gid=${owner}`, ...without.map((name) => `--exclude-path=${name}`), disk, folder])
  if (statSync(disk).size > slotBytes) throw new Error(`${folder} is over ${slotBytes / 1024 / megabyte} GB, too large for a microVM.`)
  // A jailed Firecracker reads it as another user.
  chmodSync(disk, 0o644)
}

/** The host's tools keep writing into the `node_modules` that holds Mergeproof's dependencies, and each new disk costs every snapshot. */
const isToolCache = (top: string, name: string) => basename(top) === 'node_modules' && /^\.(vite|tmp$|.*cache)/.test(name)

/** As git tells that a file is unchanged. A hard-linked file's change time is left out, since each new link moves it, and so is a `settled` one's, which may yet be linked. */
function fingerprint(top: string, settled: boolean): string {
  const hash = createHash('sha256')
  function add(path: string): void {
    const stat = lstatSync(path)
    const content = stat.isDirectory() ? [] : [stat.ino, stat.size, stat.mtimeMs, !settled && stat.nlink === 1 && stat.ctimeMs]
    hash.update(`${path.slice(top.length)}\0${stat.mode},${content.join()}\0`)
    if (stat.isDirectory()) for (const name of readdirSync(path).sort()) if (path !== top || !isToolCache(top, name)) add(`${path}/${name}`)
  }
  add(top)
  return hash.digest('hex')
}

/** Walking a large `node_modules` takes longer than a restore. */
const settledKeys = new Map<string, string>()

/** Returns a function that gives the read-only disk of a host folder or file, as that is now. One for a `single` use is shared with nobody. */
export function diskOf(hostPath: string, single = false): () => Promise<string> {
  const path = realpathSync(hostPath)
  const settled = isSettled(hostPath)
  const key = single ? randomUUID() : (settledKeys.get(path) ?? keyOf(fingerprint(path, settled)))
  if (settled && !single) settledKeys.set(path, key)
  async function build(dir: string): Promise<void> {
    if (statSync(path).isDirectory()) return makeDisk(path, join(dir, 'disk'), strangerId, readdirSync(path).filter((name) => isToolCache(path, name)))
    const holder = join(dir, 'holder')
    mkdirSync(holder)
    copyFileSync(path, join(holder, loneFile))
    await makeDisk(holder, join(dir, 'disk'), strangerId)
    await remove(holder)
  }
  return async () => join(await cachedWithin('vm-disks', key, build), 'disk')
}
