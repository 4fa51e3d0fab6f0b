import { totalmem } from 'node:os'
import type { Caps } from './types.ts'

export const megabyte = 1024 * 1024

export const defaultCaps: Caps = {
  memoryMb: Math.min(12_288, Math.floor((totalmem() * 0.75) / megabyte)),
  // The kernel counts threads, and a browser on a large machine starts hundreds.
  processes: 2048,
  diskMb: 4096,
  outputBytes: 64 * megabyte,
}

/** For `exec` without a time limit of its own. A spawned process may live as long as its box. */
export const defaultTimeoutMs = 15 * 60_000
/** For a box to open, and to read or write files. */
export const startTimeoutMs = 120_000
export const memoryPollMs = 250
export const maxReadBytes = 256 * megabyte
/** For one reply, and for the part of it that is not file content. */
export const replyLimits = { bytes: maxReadBytes + 16 * megabyte, textBytes: 16 * megabyte }
/** A box that has not ended a command this long after it was told to is closed. */
export const killTimeoutMs = 30_000
/** Each lock is a mount, and every command's start slows with their number. */
export const maxLocks = 20_000
/** How much of a back end's own error output is kept to explain its death. */
export const complaintLength = 2000
