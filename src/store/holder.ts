import { randomUUID } from 'node:crypto'
import { hostname } from 'node:os'

/** A lease that is not renewed for this long is free again. */
export const leaseMs = 60_000

export function newHolder(): string {
  return JSON.stringify([hostname(), process.pid, randomUUID()])
}

/** A holder on this machine whose process has ended need not be waited for. */
export function isGone(holder: string): boolean {
  const [host, pid] = JSON.parse(holder) as [string, number]
  if (host !== hostname()) return false
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}
