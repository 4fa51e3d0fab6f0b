import { messageOf } from '../core/errors.ts'
import { formatCost, plural } from '../core/format.ts'
import type { Watcher } from '../pipeline/session.ts'
import type { RunSummary } from '../pipeline/summary.ts'
import type { State } from '../pipeline/transitions.ts'
import { trackers } from '../ticket/trackers/trackers.ts'
import type { Note, TicketRef } from '../ticket/trackers/types.ts'
import { progressGapMs } from './limits.ts'

const doing: Record<State, string> = {
  ingest: 'setting up',
  map: 'planning',
  contract: 'writing the contract',
  synthesize: 'writing the code and its tests',
  verify: 'proving the change',
  repair: 'repairing the change',
  package: 'committing',
}

const account = ({ id, repairs, usage }: RunSummary): string => `Run ${id}: ${plural(repairs, 'repair')}, ${formatCost(usage.costUsd)}.`

export function resultNote(run: RunSummary): Note {
  const { status, pullRequest, message, questions = [], draft = [] } = run
  const details = [account(run), ...questions, ...(message ? [message] : [])]
  if (pullRequest) return { headline: `the change is proven${draft.length > 0 ? ', as a draft' : ''}.`, link: pullRequest.url, details: [...draft, ...details] }
  if (run.branch && !message) return { headline: `the change is proven, on the branch ${run.branch}.`, details }
  if (status === 'rejected') return { headline: 'this needs answers first. Add them to the ticket, then ask again.', details }
  return { headline: status === 'cancelled' ? 'the run was cancelled.' : 'this needs a person. Nothing was pushed.', details }
}

export const faultNote = (error: unknown): Note => ({ headline: 'this needs a person.', details: [messageOf(error)] })

export const tell = ({ tracker, key }: TicketRef, note: Note, signal?: AbortSignal): Promise<void> => trackers[tracker].comment(key, note, signal)

/** Keeps a ticket's comment up with its run. Progress is a courtesy: its faults go to `onFault`. Dispose of it before the result is told. */
export function reportProgress(ticket: TicketRef | undefined, onFault: (error: unknown) => void, signal?: AbortSignal): Required<Pick<Watcher, 'onEntry'>> & AsyncDisposable {
  let latest: RunSummary | undefined
  let told: State | undefined
  let telling: Promise<void> | undefined
  function update() {
    if (!ticket || telling || latest?.status !== 'running' || latest.state === told) return
    told = latest.state
    telling = tell(ticket, { headline: `${doing[told]}.`, details: [account(latest)] }, signal).catch(onFault).finally(() => (telling = undefined))
  }
  const timer = setInterval(update, progressGapMs)
  return {
    onEntry(_, run) {
      latest = run
      if (!told) update()
    },
    async [Symbol.asyncDispose]() {
      clearInterval(timer)
      await telling
    },
  }
}
