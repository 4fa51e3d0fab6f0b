import { readProofs } from '../agents/proofs-file.ts'
import type { FileTree } from '../core/tree.ts'
import { writePacket } from '../deliver/packet.ts'
import { runDir } from './context.ts'
import { patchOf } from './diffs.ts'
import type { Journal } from './journal.ts'
import { summarise } from './summary.ts'

/** Leaves the failure packet of a run that did not ship. */
export async function handOver(journal: Journal, base: FileTree): Promise<void> {
  const papers = await journal.artifacts()
  const { plan, attempts = [], proofs = [] } = papers
  const { scenarios } = readProofs(proofs)
  const patch = patchOf(base, papers)
  const run = summarise(journal.position)
  await writePacket(runDir(run.id), { run, plan, attempts, scenarios, patch })
}
