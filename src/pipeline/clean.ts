import { existsSync, lstatSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir } from '../core/home.ts'
import { asideOf, bytesOnDisk, claimedEntries, claimsFolder, isBeingBuilt, remove } from '../core/cache.ts'
import { stopBackground } from './background/client.ts'

/** An installed Mergeproof may be running on the Node in `runtime`. */
const neverCleaned = ['runtime', claimsFolder]
const dayMs = 24 * 60 * 60 * 1000

export interface Cleaned {
  removed: number
  freedBytes: number
  /** Entries that a running Mergeproof needs. */
  inUse: number
  /** Background processes that were ended. */
  stopped: number
}

/** A file with another hard link frees nothing until that goes too. */
function freedBy(path: string): number {
  const stat = lstatSync(path)
  if (!stat.isDirectory()) return stat.nlink === 1 ? Math.min(stat.size, bytesOnDisk(stat)) : 0
  return readdirSync(path).reduce((bytes, name) => bytes + freedBy(join(path, name)), 0)
}

/** Removes what can be made again. Runs, evidence and failure packets are not in the cache, and stay. */
export async function clean({ unusedDays = 0, signal }: { unusedDays?: number; signal?: AbortSignal } = {}): Promise<Cleaned> {
  const cleaned = { removed: 0, freedBytes: 0, inUse: 0, stopped: await stopBackground() }
  const kinds = existsSync(cacheDir()) ? readdirSync(cacheDir(), { withFileTypes: true }) : []
  for (const { name: kind } of kinds.filter((folder) => folder.isDirectory() && !neverCleaned.includes(folder.name))) {
    for (const name of readdirSync(cacheDir(kind))) {
      signal?.throwIfAborted()
      const entry = cacheDir(kind, name)
      const stat = lstatSync(entry, { throwIfNoEntry: false })
      if (!stat || (unusedDays > 0 && Date.now() - stat.mtimeMs < unusedDays * dayMs)) continue
      if (isBeingBuilt(name) || claimedEntries().has(entry)) {
        cleaned.inUse++
        continue
      }
      // Moved first, so that an interrupted clean leaves no half entry that passes for a whole one.
      renameSync(entry, asideOf(entry))
      cleaned.freedBytes += freedBy(asideOf(entry))
      await remove(asideOf(entry))
      cleaned.removed++
    }
  }
  return cleaned
}
