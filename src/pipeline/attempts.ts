import { readProofs } from '../agents/proofs-file.ts'
import type { Fault } from '../agents/types.ts'
import { type FileTree, mergeChanges } from '../core/tree.ts'
import { unifiedDiff } from '../workspace/diff.ts'
import type { Artifacts, Outputs } from './artifacts.ts'

/** The step that sends `faults` to repair, and keeps this attempt for the failure packet. */
export function faulty(base: FileTree, papers: Partial<Artifacts>, faults: Fault[], outputs: Partial<Artifacts> = {}): { event: 'faulty'; outputs: Outputs } {
  const { contract = [], code = [], proofs = [], attempts = [] } = { ...papers, ...outputs }
  const attempt = {
    diff: unifiedDiff(base, mergeChanges(base, contract, code, readProofs(proofs).tests)),
    diagnostics: faults.flatMap(({ diagnostics, refusal }) => [...(refusal?.diagnostics ?? []), ...diagnostics]),
  }
  return { event: 'faulty', outputs: { candidate: null, ...outputs, faults, attempts: [...attempts, attempt] } }
}
