import { describe, expect, test } from 'vitest'
import { describeConformance } from './conformance.ts'
import { describeWarmSnapshots } from './microvm-warm.ts'
import { openBox, skipsQemu, useSmallGuest } from './support.ts'

useSmallGuest()
describe.skipIf(skipsQemu)('with QEMU', () => {
  describeConformance('qemu')
  describeWarmSnapshots('qemu')
})
// Where there is a Firecracker, and KVM for it.
if (process.env.MERGEPROOF_TEST_FIRECRACKER) for (const suite of [describeConformance, describeWarmSnapshots]) suite('firecracker')

test.skipIf(skipsQemu)('a flood of files ends at the disk cap before it fills the memory of a small guest', async () => {
  const box = await openBox('qemu')
  expect(await box.sh('fallocate -l 300M /tmp/a && fallocate -l 300M /tmp/b')).toMatchObject({ code: 1, stderr: expect.stringContaining('No space') })
})
