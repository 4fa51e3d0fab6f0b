import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, type Stats, utimesSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { cacheDir } from './home.ts'

/** Part of every entry's path, so that an older layout is never read. */
const layout = 'v1'
const pollMs = 100

const building = new Map<string, { done: Promise<void>; signal?: AbortSignal }>()

export const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true })

/** A sparse file takes less than its size. */
export const bytesOnDisk = ({ blocks }: Stats): number => blocks * 512

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** The process that is building in this folder, if the name is that of an unfinished entry. */
const builderOf = (name: string): number => Number(/\.building-(\d+)$/.exec(name)?.[1])

export const isBeingBuilt = (name: string): boolean => builderOf(name) > 0 && isAlive(builderOf(name))

/** A name that is safe while this process lives, and that the next build clears away if it dies. */
export const asideOf = (entry: string): string => `${entry}.building-${process.pid}`

export const claimsFolder = 'in-use'
const claimed = new Set<string>()

/** Keeps `clean` away from an entry for as long as this process lives. */
export function claim(entry: string): void {
  if (claimed.has(entry)) return
  const file = cacheDir(claimsFolder, String(process.pid))
  if (claimed.size === 0) process.once('exit', () => rmSync(file, { force: true }))
  claimed.add(entry)
  mkdirSync(cacheDir(claimsFolder), { recursive: true })
  appendFileSync(file, `${entry}\n`)
}

/** Whether a path lies in an entry that `cached` has handed to this process, and so cannot change while it lives. */
export const isSettled = (path: string): boolean => claimed.values().some((entry) => basename(entry).startsWith(`${layout}-`) && `${path}/`.startsWith(`${entry}/`))

/** The entries that live processes have claimed. The claims of dead ones are dropped. */
export function claimedEntries(): Set<string> {
  const pids = existsSync(cacheDir(claimsFolder)) ? readdirSync(cacheDir(claimsFolder)) : []
  const { live = [], dead = [] } = Object.groupBy(pids, (pid) => (isAlive(Number(pid)) ? 'live' : 'dead'))
  for (const pid of dead) rmSync(cacheDir(claimsFolder, pid), { force: true })
  return new Set(live.flatMap((pid) => readFileSync(cacheDir(claimsFolder, pid), { encoding: 'utf8', flag: 'a+' }).split('\n')))
}

async function buildOnce(parent: string, name: string, build: (dir: string) => Promise<void>, signal?: AbortSignal): Promise<void> {
  const entry = join(parent, name)
  const aside = asideOf(entry)
  mkdirSync(parent, { recursive: true })
  await Promise.all(readdirSync(parent).filter((other) => builderOf(other) > 0 && !isBeingBuilt(other)).map((other) => remove(join(parent, other))))
  await remove(aside)
  // Waiting only saves work. If two processes do start together, the first rename wins.
  while (readdirSync(parent).some((other) => other.startsWith(`${name}.`) && isBeingBuilt(other))) {
    await setTimeout(pollMs)
    signal?.throwIfAborted()
  }
  if (existsSync(entry)) return
  try {
    mkdirSync(aside)
    await build(aside)
    if (!existsSync(entry)) renameSync(aside, entry)
  } catch (error) {
    if (!existsSync(entry)) throw error
  } finally {
    await remove(aside)
  }
}

/** A folder in the cache that `build` fills once. It is built aside and renamed in, so it is whole or absent. */
export async function cached(kind: string, key: string, build: (dir: string) => Promise<void>, signal?: AbortSignal): Promise<string> {
  const name = `${layout}-${key}`
  const entry = cacheDir(kind, name)
  claim(entry)
  while (!existsSync(entry)) {
    const other = building.get(entry)
    if (other) {
      // One caller's abort ends neither more nor less than its own wait.
      await Promise.race([other.done.catch((error: unknown) => other.signal?.aborted || Promise.reject(error)), setTimeout(pollMs)])
      signal?.throwIfAborted()
    } else {
      const done = buildOnce(cacheDir(kind), name, build, signal).finally(() => building.delete(entry))
      building.set(entry, { done, signal })
      await done
    }
  }
  // `clean` reads this as the time of last use.
  utimesSync(entry, new Date(), new Date())
  return entry
}
