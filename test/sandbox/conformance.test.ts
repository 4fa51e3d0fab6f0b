import { backends } from '../../src/sandbox/select.ts'
import { describeConformance } from './conformance.ts'

// A back end that cannot start here fails: it is not skipped. The virtual machines run the suite from their own files.
for (const { name, guarantees } of backends) {
  if (!guarantees.includes('own-kernel') && (process.platform === 'linux' || name === 'seatbelt')) describeConformance(name)
}
