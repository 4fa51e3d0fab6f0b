import { readProofs } from '../agents/proofs-file.ts'
import { type Change, type FileTree, mergeChanges, withChanges } from '../core/tree.ts'
import { unifiedDiff } from '../workspace/diff.ts'
import type { Outputs } from './artifacts.ts'

function written(base: FileTree, { dependencies, contract, code, proofs }: Outputs): Change[] {
  return mergeChanges(base, dependencies ?? [], contract ?? [], code ?? [], readProofs(proofs ?? []).tests)
}

/** The run's change as it stands. */
export const patchOf = (base: FileTree, papers: Outputs): string => unifiedDiff(base, papers.candidate ?? written(base, papers))

/** What a state's outputs do to the change. The journal keeps it, so that a run can be read without its repository. */
export function diffsOf(base: FileTree, inputs: Outputs, outputs: Outputs): Pick<Outputs, 'diffs'> {
  if (!['contract', 'code', 'proofs', 'candidate'].some((name) => name in outputs)) return {}
  const papers = { ...inputs, ...outputs }
  const filesOf = ({ contract, code, proofs }: Outputs) => mergeChanges(base, contract ?? [], code ?? [], proofs ?? [])
  const [before, after] = [withChanges(base, filesOf(inputs)), withChanges(base, filesOf(papers))]
  const paths = new Set([...filesOf(inputs), ...filesOf(papers)].map(({ path }) => path))
  const step = [...paths].map((path): Change => ({ path, content: after.read(path) ?? null, mode: after.mode(path) ?? 'file' }))
  return { diffs: { whole: patchOf(base, papers), step: unifiedDiff(before, step) } }
}
