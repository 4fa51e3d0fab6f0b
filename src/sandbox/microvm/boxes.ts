import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { remove } from '../../core/cache.ts'
import { contentsOf, mountsOf, openBox } from '../box.ts'
import type { BoxSpec } from '../types.ts'
import { diskOf } from './disks.ts'
import type { Waking } from './guest/layout.ts'
import { diskSlots, heatingLagMs, memoryShares } from './limits.ts'
import { withOutputs } from './outputs.ts'
import { provideSnapshot, restore, type Snapshot } from './snapshot.ts'
import type { Driver } from './vmm.ts'

const seedBytes = 64

/** All that it takes to open one box. */
export interface Guest {
  driver: Driver
  snapshot: Snapshot
  disks: string[]
  contents: Omit<Waking, 'seed' | 'nowMs' | 'saving'>
  env: Record<string, string>
  /** As `withOutputs` takes them. */
  writable: Map<string, string>
}

async function guestFor(driver: Driver, spec: BoxSpec): Promise<Guest> {
  const contents = contentsOf(spec)
  const mounts = mountsOf(spec)
  const folders = [...spec.layers.map((host) => ({ host, writable: false })), ...mounts]
  if (folders.length > diskSlots) throw new Error(`A microVM takes ${diskSlots} layers and mounts, not ${folders.length}.`)
  const [snapshot, disks] = await Promise.all([provideSnapshot(driver), Promise.all(folders.map(async ({ host, writable }) => diskOf(host, writable)()))])
  const within = (capMb: number, share: number) => Math.min(capMb, Math.floor(snapshot.memoryMb * share))
  const caps = { ...contents.caps, memoryMb: within(contents.caps.memoryMb, memoryShares.commands), diskMb: within(contents.caps.diskMb, memoryShares.files) }
  const layout = { layers: spec.layers.length, mounts: mounts.map(({ guest, writable }) => ({ guest, writable })), runtime: [], root: true }
  return {
    driver,
    snapshot,
    disks,
    contents: { ...contents, caps, slowdown: snapshot.slowdown, firstSlot: snapshot.disks.length, layout },
    env: spec.env ?? {},
    writable: new Map(mounts.flatMap(({ host, writable }, index) => (writable ? [[String(index), host]] : []))),
  }
}

/** Another process may evict a file between our finding it and the monitor's opening it. It is then made again. */
export async function withGuest<Result>(driver: Driver, spec: BoxSpec, use: (guest: Guest) => Promise<Result>, retry = true): Promise<Result> {
  const guest = await guestFor(driver, spec)
  const { snapshot, disks, writable } = guest
  try {
    return await use(guest)
  } catch (error) {
    if (!retry || [snapshot.dir, ...snapshot.disks, ...disks].every((path) => existsSync(path))) throw error
    return await withGuest(driver, spec, use, false)
  } finally {
    // A writable folder will not be in this state again, and the monitor holds its disk open.
    for (const index of writable.keys()) await remove(dirname(disks[spec.layers.length + Number(index)]!))
  }
}

/** Restores the guest, and gives it randomness and the time before anything else. */
export async function wake({ driver, snapshot, disks, contents, env, writable }: Guest, saving = false) {
  const connection = await restore(driver, snapshot, disks, saving)
  const waking: Waking = { ...contents, saving, seed: randomBytes(seedBytes), nowMs: Date.now() - (saving ? heatingLagMs : 0) }
  return { connection, box: await openBox(withOutputs(connection, writable, contents.caps), waking, env) }
}
