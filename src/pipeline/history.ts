import { setTimeout } from 'node:timers/promises'
import { UserError } from '../core/errors.ts'
import { locateRepository } from '../workspace/locate.ts'
import { Journal, type RunStore } from './journal.ts'
import { heartbeatMs } from './limits.ts'
import { runLease } from './lease.ts'
import type { RunSummary } from './summary.ts'

/** Newest first. A run whose process has died is `interrupted`. */
export async function listRuns(store: RunStore, filter: Parameters<RunStore['runs']>[0] = {}): Promise<RunSummary[]> {
  const runs = await store.runs({ ...filter, repo: filter.repo && (await locateRepository(filter.repo)).root })
  for (const run of runs) if (run.status === 'running' && !(await store.isLeased(runLease(run.id)))) run.status = 'interrupted'
  return runs
}

/** By the start of its id, or the newest run if `idPrefix` is empty. */
export async function findRun(store: RunStore, idPrefix: string, repo?: string): Promise<RunSummary> {
  const [run, other] = await listRuns(store, { idPrefix, repo, limit: 2 })
  if (!run) throw new UserError('no-such-run', idPrefix ? `There is no run "${idPrefix}". \`mergeproof runs\` lists them.` : 'There are no runs yet.')
  if (other && idPrefix) throw new UserError('ambiguous-run', `"${idPrefix}" could be ${run.id} or ${other.id}. Give more of the id.`)
  return run
}

/** Asks the run's process to stop, and waits until it has. With no such process, ends the run here. */
export async function cancelRun(store: RunStore, id: string, signal?: AbortSignal): Promise<RunSummary> {
  await store.setCancelled(id, true)
  let lease
  while (!(lease = await store.lease(runLease(id)))) await setTimeout(heartbeatMs / 2, undefined, { signal })
  try {
    const journal = await Journal.open(store, id)
    const { ending, state } = journal.position
    if (!ending) await journal.append({ type: 'halted', state, to: 'cancelled', facts: { message: 'The run was cancelled.' } })
  } finally {
    await lease.release()
  }
  return findRun(store, id)
}
