import { UserError } from '../core/errors.ts'
import type { Ticket } from '../core/ticket.ts'
import type { Journal, RunStore } from '../pipeline/journal.ts'

/**
 * What a way in may do with runs. Each method answers once the work is under way or queued, and throws a `UserError`
 * for what the caller can mend. To read runs, pass `store` to `listRuns`, `findRun` or `Journal.open`.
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

/** The ticket of an earlier run, with a hint after its text. */
export async function hintedTicket(journal: Journal, hint: string): Promise<Ticket> {
  const ticket = await journal.load<Ticket>(journal.position.hashes.ticket!)
  if (!journal.position.ending) throw new UserError('still-running', `Run ${journal.position.id} has not ended. Cancel or resume it first.`)
  return hint.trim() ? { ...ticket, body: `${ticket.body}\n\n## Advice after an earlier attempt\n\n${hint.trim()}`.trim() } : ticket
}
