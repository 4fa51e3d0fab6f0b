import { messageOf } from '../core/errors.ts'
import type { Ticket } from '../core/ticket.ts'
import { Journal, type RunStore } from '../pipeline/journal.ts'
import { publishRun } from '../pipeline/publish/publish.ts'
import { baseBranchFor, originTarget, type Target } from '../pipeline/publish/target.ts'
import { resumeRun, startRun } from '../pipeline/run.ts'
import type { Watcher } from '../pipeline/session.ts'
import type { RunSummary } from '../pipeline/summary.ts'
import { findTicket } from '../ticket/trackers/trackers.ts'
import { faultNote, reportProgress, resultNote, tell } from './notes.ts'

/** Does a run, publishes it if it ships, and keeps its ticket informed. */
async function propose(store: RunStore, target: Target, { url }: Ticket, watcher: Watcher, work: (watcher: Watcher) => Promise<RunSummary>): Promise<RunSummary> {
  const ticket = findTicket(url ?? '')
  const warn = (error: unknown) => watcher.onNotice?.(`The ticket's comment could not be written. ${messageOf(error)}`)
  async function runAndPublish(): Promise<RunSummary> {
    await using progress = reportProgress(ticket, warn, watcher.signal)
    const run = await work({ ...watcher, onEntry: (...call) => [watcher.onEntry?.(...call), progress.onEntry(...call)] })
    return await publishRun(store, { id: run.id, target }, watcher).catch((error: unknown) => {
      watcher.onNotice?.(`The branch is made. To publish it: mergeproof resume ${run.id} --pr`)
      throw error
    })
  }
  const result = runAndPublish()
  const note = await result.then(resultNote, faultNote)
  if (ticket) await tell(ticket, note).catch(warn)
  return result
}

/** The remote, its token and the base are checked before anything is spent. */
export const startAndPropose: typeof startRun = async (store, request, watcher = {}) => {
  const target = await originTarget(request.repo, watcher.signal)
  const baseBranch = await baseBranchFor(target, request.repo, request.base)
  return propose(store, target, request.ticket, watcher, (watching) => startRun(store, { ...request, baseBranch }, watching))
}

export const resumeAndPropose: typeof resumeRun = async (store, id, amend, watcher = {}) => {
  const journal = await Journal.open(store, id)
  const target = await originTarget(journal.position.repo, watcher.signal)
  return propose(store, target, await journal.load<Ticket>(journal.position.hashes.ticket!), watcher, (watching) => resumeRun(store, id, amend, watching))
}
