import { randomUUID } from 'node:crypto'
import { lstatSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { asideOf, bytesOnDisk, cached, isBeingBuilt, remove } from '../../core/cache.ts'
import { cacheDir } from '../../core/home.ts'
import { evictionGraceMs, keptBytes } from './limits.ts'

type Kind = keyof typeof keptBytes

/** Empty if another process has just removed it. */
function measure(entry: string): { entry: string; usedMs: number; bytes: number }[] {
  try {
    return [{ entry, usedMs: lstatSync(entry).mtimeMs, bytes: readdirSync(entry).reduce((bytes, name) => bytes + bytesOnDisk(lstatSync(join(entry, name))), 0) }]
  } catch {
    return []
  }
}

/** A running guest holds its files open, so it loses nothing. */
export async function discard(entry: string): Promise<void> {
  const aside = asideOf(`${entry}-${randomUUID()}`)
  try {
    renameSync(entry, aside)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
  }
  await remove(aside)
}

export async function evict(kind: Kind, room = keptBytes[kind]): Promise<void> {
  const entries = readdirSync(cacheDir(kind)).filter((name) => !isBeingBuilt(name)).flatMap((name) => measure(cacheDir(kind, name)))
  const unwanted = entries.sort((a, b) => b.usedMs - a.usedMs).filter(({ bytes, usedMs }) => (room -= bytes) < 0 && Date.now() - usedMs > evictionGraceMs)
  for (const { entry, usedMs } of unwanted) {
    // It may have been handed out, or removed by another process, while the ones before it went.
    if (measure(entry)[0]?.usedMs === usedMs) await discard(entry)
  }
}

/** A cache entry that makes room for itself. */
export function cachedWithin(kind: Kind, key: string, build: (dir: string) => Promise<void>, signal?: AbortSignal): Promise<string> {
  return cached(kind, key, (dir) => evict(kind).then(() => build(dir)), signal)
}
