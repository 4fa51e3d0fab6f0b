import { z } from 'zod'
import { listRuns } from '../pipeline/history.ts'
import type { RunStore } from '../pipeline/journal.ts'
import type { RunSummary } from '../pipeline/summary.ts'

const pageSize = 50
const newestRuns = 100
const rereadMs = 30_000
const dayMs = 86_400_000

export const filterSchema = z.object({
  search: z.string().default(''),
  status: z.string().optional(),
  category: z.string().optional(),
  repo: z.string().optional(),
  days: z.coerce.number().positive().optional(),
  page: z.coerce.number().int().positive().default(1),
})

type Filter = z.infer<typeof filterSchema>

export interface HistoryPage {
  runs: RunSummary[]
  /** Runs that pass the filter, and runs in all. */
  matching: number
  total: number
  page: number
  pages: number
  /** By status, under the other filters. */
  counts: Partial<Record<RunSummary['status'], number>>
  repos: string[]
  categories: string[]
}

/** Every run's summary, for pages that ask each second. Only the newest and the running are read each time; all are read every `rereadMs`. */
export class History {
  readonly #store: RunStore
  #runs = new Map<string, RunSummary>()
  #readAt = 0

  constructor(store: RunStore) {
    this.#store = store
  }

  /** Takes in a summary that was read elsewhere. */
  note(run: RunSummary): void {
    if (this.#runs.has(run.id)) this.#runs.set(run.id, run)
  }

  /** Newest first. */
  async all(): Promise<RunSummary[]> {
    const newest = await listRuns(this.#store, { limit: newestRuns })
    const hasGap = newest.length === newestRuns && !this.#runs.has(newest.at(-1)!.id)
    if (hasGap || Date.now() - this.#readAt > rereadMs) {
      this.#runs = new Map((await listRuns(this.#store)).map((run) => [run.id, run]))
      this.#readAt = Date.now()
    } else {
      const fresh = new Map(newest.map((run) => [run.id, run]))
      const older = newest.length < newestRuns ? [] : [...this.#runs].filter(([id]) => !fresh.has(id))
      this.#runs = new Map([...fresh, ...older])
      for (const [id, { status }] of older) if (status === 'running') for (const run of await listRuns(this.#store, { idPrefix: id })) this.note(run)
    }
    return [...this.#runs.values()]
  }
}

const categoryOf = ({ category }: RunSummary) => category ?? 'unplanned'
const distinct = (values: string[]) => [...new Set(values)].toSorted()

export const reposOf = (runs: RunSummary[]): string[] => distinct(runs.map(({ repo }) => repo))

/** Applies every filter but the status. */
export function narrow(runs: RunSummary[], { search, category, repo, days }: Filter): RunSummary[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const since = days ? Date.now() - days * dayMs : undefined
  return runs.filter(
    (run) =>
      (!category || categoryOf(run) === category) &&
      (!repo || run.repo === repo) &&
      (since === undefined || Date.parse(run.createdAt) >= since) &&
      words.every((word) => `${run.id} ${run.title} ${run.branch ?? ''}`.toLowerCase().includes(word)),
  )
}

export function pageOf(all: RunSummary[], filter: Filter): HistoryPage {
  const narrowed = narrow(all, filter)
  const byStatus = Map.groupBy(narrowed, ({ status }): string => status)
  const matching = filter.status ? (byStatus.get(filter.status) ?? []) : narrowed
  const pages = Math.max(1, Math.ceil(matching.length / pageSize))
  const page = Math.min(filter.page, pages)
  return {
    runs: matching.slice((page - 1) * pageSize, page * pageSize),
    matching: matching.length,
    total: all.length,
    page,
    pages,
    counts: Object.fromEntries([...byStatus].map(([status, runs]) => [status, runs.length])),
    repos: reposOf(all),
    categories: distinct(all.map(categoryOf)),
  }
}
