import { execFileSync } from 'node:child_process'
import { totalmem } from 'node:os'
import { megabyte } from '../sandbox/limits.ts'
import { gateMemoryMb } from './limits.ts'

/** On macOS, Node counts only pages that hold nothing, and there are always few. The kernel's own figure is a percentage. */
function availableBytes(): number {
  if (process.platform !== 'darwin') return process.availableMemory()
  return (totalmem() * Number(execFileSync('/usr/sbin/sysctl', ['-n', 'kern.memorystatus_level'], { encoding: 'utf8' }))) / 100
}

/** Whether the machine, or the container that we are in, has the memory for one more gate. */
export const hasRoom = (gates = 1): boolean => availableBytes() >= gates * gateMemoryMb * megabyte
