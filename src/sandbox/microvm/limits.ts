import { availableParallelism } from 'node:os'
import { megabyte } from '../limits.ts'

/** For a box's layers and mounts. With the system, the runtime and the vsock, this makes the 17 devices that Firecracker allows on x86. */
export const diskSlots = 9
/** What a guest takes each slot to hold. A restored guest never asks again, so no disk may be larger. */
export const slotBytes = 64 * 1024 * megabyte

/** How much longer work takes under emulation. */
export const emulationSlowdown = 15
/** An accelerated kernel reaches its first program in under a second. */
export const trialBootMs = 5000
export const bootTimeoutMs = 30_000
/** Firecracker then writes all the memory that the guest has touched. */
export const saveTimeoutMs = 120_000
export const retryMs = 10

/** Of a guest's memory, the most that commands may hold, and the most that written files may. */
export const memoryShares = { commands: 0.8, files: 0.5 }
/** How much of what a box wrote comes back in one reply, unless one file is larger. */
export const collectBytes = 16 * megabyte
export const collectFiles = 1000
/** What even an empty file costs the host. */
export const entryBytes = 4096

/**
 * How far behind a guest's clock is while it is heated. OpenSSL has no call to reseed that Node offers, but does so by itself
 * once an hour has passed. So it does at its first use in each clone, in every process and thread.
 */
export const heatingLagMs = 2 * 3_600_000

/** Room in the cache. Beyond it, the entries that have been idle longest go. */
export const keptBytes = { 'vm-disks': 16 * 1024 * megabyte, 'vm-snapshots': 2 * 1024 * megabyte, 'vm-warm': 12 * 1024 * megabyte }
/** An entry that was handed out this recently may be about to be opened. */
export const evictionGraceMs = 30 * 60_000

/** Firecracker takes one, or an even number. */
export const cpus = [4, 2].find((count) => count <= availableParallelism()) ?? 1
/** Emulated processors spin while they wait for one another, and the gates' boxes already run side by side. */
export const emulatedCpus = 1
/** The host lends only what a guest touches. */
export const usualMemoryMb = 8192
