import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { cancelRun } from '../pipeline/history.ts'
import { Journal, type RunStore } from '../pipeline/journal.ts'
import { resumeRun, type RunRequest, startRun } from '../pipeline/run.ts'
import type { Watcher } from '../pipeline/session.ts'
import type { RunSummary } from '../pipeline/summary.ts'
import { ticketFromWords } from '../ticket/load.ts'
import { hintedTicket, type RunControl } from './control.ts'

interface Options {
  store: RunStore
  /** Folders of checkouts. */
  repositories: string[]
  /** Called for each new run, so that a machine with no model can still show its history. */
  settings(): RunRequest['settings']
  /** Told of a fault that ends a run after it has begun. */
  onError(error: unknown): void
}

/** Runs in this process, with no queue. `close` cancels those under way and waits for them. */
export function openLocalControl({ store, repositories, settings, onError }: Options): RunControl & { close(): Promise<void> } {
  const closing = new AbortController()
  const working = new Set<Promise<unknown>>()

  function launch(work: (watcher: Watcher) => Promise<RunSummary>): Promise<{ id: string }> {
    const { promise, resolve, reject } = Promise.withResolvers<{ id: string }>()
    let hasBegun = false
    const begin = ({ id }: RunSummary) => {
      hasBegun = true
      resolve({ id })
    }
    const run = work({ signal: closing.signal, onEntry: (_, summary) => begin(summary) })
      .then(begin, (error: unknown) => (hasBegun ? onError(error) : reject(error)))
      .finally(() => working.delete(run))
    working.add(run)
    return promise
  }

  return {
    store,
    repositories,
    async start({ repository, ticket }) {
      if (!repositories.includes(repository)) throw new UserError('unknown-repository', `Runs cannot be started in "${repository}".`)
      const request = { ticket: await ticketFromWords(ticket), repo: repository, settings: settings() }
      return launch((watcher) => startRun(store, request, watcher))
    },
    cancel: async (id) => void (await cancelRun(store, id)),
    resume: async (id) => void (await launch((watcher) => resumeRun(store, id, (kept) => kept, watcher))),
    async retry(id, hint) {
      const journal = await Journal.open(store, id)
      const { repo, prefix, baseBranch, settings: kept } = journal.position
      const request = { ticket: await hintedTicket(journal, hint), repo: join(repo, prefix), base: baseBranch, settings: kept }
      return launch((watcher) => startRun(store, request, watcher))
    },
    async close() {
      closing.abort()
      await Promise.all(working)
    },
  }
}
