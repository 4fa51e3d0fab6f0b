import { megabyte } from '../sandbox/limits.ts'
import { gateMemoryMb } from './limits.ts'

/** Whether the machine, or the container that we are in, has the memory for one more gate. */
export const hasRoom = (gates = 1): boolean => process.availableMemory() >= gates * gateMemoryMb * megabyte
