import { UserError } from '../core/errors.ts'
import type { Lease } from '../store/types.ts'
import type { RunStore } from './journal.ts'
import { heartbeatMs } from './limits.ts'

export const runLease = (runId: string): string => `run:${runId}`

/** Renews leases until it is disposed of. Its signal aborts with `outer`, or once a lease is lost. */
export function keepAlive(leases: Lease[], outer?: AbortSignal): { signal: AbortSignal } & Disposable {
  const lost = new AbortController()
  const renew = async (lease: Lease) => (await lease.renew()) || lost.abort(new UserError('busy', 'Another process has taken over this work.'))
  const timer = setInterval(() => Promise.all(leases.map(renew)).catch((error: unknown) => lost.abort(error)), heartbeatMs)
  return { signal: AbortSignal.any([lost.signal, ...(outer ? [outer] : [])]), [Symbol.dispose]: () => clearInterval(timer) }
}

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
