/** One link of a run's hash chain. `body` is JSON text, kept as it was hashed. */
export interface Link {
  seq: number
  body: string
  hash: string
}

/** What lists show of a run. It is derived from the journal and stored with each link. */
export interface Listed {
  id: string
  repo: string
  createdAt: string
}

export interface Lease {
  /** False once another process has taken it over. */
  renew(): Promise<boolean>
  release(): Promise<void>
}

/** Replaces one record, if it still is `from`. Undefined stands for no record, and no record is empty. */
export interface Swap {
  table: string
  key: string
  from: string | undefined
  to: string | undefined
}

/** Small texts in named tables, for the service's jobs and counts. */
export interface Records {
  record(table: string, key: string): Promise<string | undefined>
  recordKeys(table: string): Promise<string[]>
  /** Makes all the swaps durably, or none and returns false. */
  swap(swaps: Swap[]): Promise<boolean>
}

export interface Store<Summary extends Listed> extends Records {
  /**
   * Stores a link with its artifacts (by SHA-256) and the run's new summary, durably and all at once.
   * Throws `JournalConflict` if the run already has a link with this number, which fences off a former owner.
   */
  append(link: Link, summary: Summary, artifacts: ReadonlyMap<string, string>): Promise<void>
  /** In order, from the link that follows number `after`. */
  links(runId: string, after?: number): Promise<Link[]>
  artifact(hash: string): Promise<string | undefined>
  /** Newest first. */
  runs(filter?: { repo?: string; idPrefix?: string; limit?: number }): Promise<Summary[]>
  /** With the artifacts that no other run has. */
  removeRun(runId: string): Promise<void>
  /** Undefined while a live process holds it. */
  lease(name: string): Promise<Lease | undefined>
  isLeased(name: string): Promise<boolean>
  /** Asks a run's owner to stop, or withdraws the request. */
  setCancelled(runId: string, cancelled: boolean): Promise<void>
  isCancelled(runId: string): Promise<boolean>
  close(): Promise<void>
}

export class JournalConflict extends Error {
  constructor(runId: string) {
    super(`Another process has taken over run ${runId}.`)
  }
}
