import { describeConformance } from './conformance.ts'
import { useSmallGuest } from './support.ts'

useSmallGuest()
describeConformance('qemu')
// Where there is a Firecracker, and KVM for it.
if (process.env.MERGEPROOF_TEST_FIRECRACKER) describeConformance('firecracker')
