import { readProofs } from '../agents/proofs-file.ts'
import { type FileTree, mergeChanges } from '../core/tree.ts'
import { writePacket } from '../deliver/packet.ts'
import { unifiedDiff } from '../workspace/diff.ts'
import { runDir } from './context.ts'
import type { Journal } from './journal.ts'
import { summarise } from './summary.ts'

/** Leaves the failure packet of a run that did not ship. */
export async function handOver(journal: Journal, base: FileTree): Promise<void> {
  const { plan, attempts = [], dependencies = [], contract = [], code = [], proofs = [], candidate } = await journal.artifacts()
  const { tests, scenarios } = readProofs(proofs)
  const patch = unifiedDiff(base, candidate ?? mergeChanges(base, dependencies, contract, code, tests))
  const run = summarise(journal.position)
  await writePacket(runDir(run.id), { run, plan, attempts, scenarios, patch })
}
