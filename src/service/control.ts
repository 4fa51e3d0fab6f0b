import { setTimeout } from 'node:timers/promises'
import { UserError } from '../core/errors.ts'
import type { Ticket } from '../core/ticket.ts'
import type { Entry } from '../pipeline/entries.ts'
import { findRun } from '../pipeline/history.ts'
import type { Journal, RunStore } from '../pipeline/journal.ts'
import { runLease } from '../pipeline/lease.ts'
import type { RunSummary } from '../pipeline/summary.ts'

const followMs = 250

/**
 * What a way in may do with runs. Each method answers once the work is under way or queued, and throws a `UserError`
 * for what the caller can mend. To read runs, pass `store` to `listRuns`, `findRun`, `Journal.open` or `followRun`.
 */
export interface RunControl {
  store: RunStore
  /** The names of the repositories in which a run can be started. */
  repositories: string[]
  /** `ticket` is the ticket's own words or a tracker's URL, never a path. A queued run is not in the store until a worker takes it. */
  start(request: { repository: string; ticket: string }): Promise<{ id: string }>
  cancel(id: string): Promise<void>
  resume(id: string): Promise<void>
  /** Starts a new run of the same ticket, with a person's advice added to it. */
  retry(id: string, hint: string): Promise<{ id: string }>
}

/** A run's entries from the first on, in batches. It ends when no process works on the run, and waits for a run that is still queued. */
export async function* followRun(store: RunStore, id: string, signal?: AbortSignal): AsyncGenerator<{ entries: Entry[]; run: RunSummary }> {
  for (let seen = 0; ; await setTimeout(followMs, undefined, { signal })) {
    const isActive = await store.isLeased(runLease(id))
    const links = await store.links(id, seen)
    seen += links.length
    if (seen === 0) continue
    if (links.length > 0 || !isActive) yield { entries: links.map(({ body }) => JSON.parse(body) as Entry), run: await findRun(store, id) }
    if (!isActive) return
  }
}

/** The ticket of an earlier run, with a hint after its text. */
export async function hintedTicket(journal: Journal, hint: string): Promise<Ticket> {
  const ticket = await journal.load<Ticket>(journal.position.hashes.ticket!)
  if (!journal.position.ending) throw new UserError('still-running', `Run ${journal.position.id} has not ended. Cancel or resume it first.`)
  return hint.trim() ? { ...ticket, body: `${ticket.body}\n\n## Advice after an earlier attempt\n\n${hint.trim()}`.trim() } : ticket
}
