import { UserError } from '../core/errors.ts'
import type { Lease } from '../store/types.ts'
import type { RunStore } from './journal.ts'

export const runLease = (runId: string): string => `run:${runId}`

/** Holds a run and its output branch, so that no other process works on either. */
export async function withLeases<Result>(
  store: RunStore,
  run: { id: string; repo: string; branch: string },
  use: (leases: Lease[]) => Promise<Result>,
): Promise<Result> {
  const leases: Lease[] = []
  try {
    for (const [name, what] of [[runLease(run.id), `run ${run.id}`], [`branch:${run.repo}:${run.branch}`, `the branch ${run.branch}`]] as const) {
      const lease = await store.lease(name)
      if (!lease) throw new UserError('busy', `Another process is working on ${what}.`)
      leases.push(lease)
    }
    return await use(leases)
  } finally {
    await Promise.all(leases.map((lease) => lease.release()))
  }
}
