import { UserError } from '../core/errors.ts'
import { sha256 } from '../core/hash.ts'
import { stateDir } from '../core/home.ts'
import { brokenLink, nextLink } from '../store/chain.ts'
import { openSqliteStore } from '../store/sqlite.ts'
import type { Link, Store } from '../store/types.ts'
import { type ArtifactName, type Artifacts, decode, encode, type Outputs } from './artifacts.ts'
import { type Entry, type Happening, type Hashes, journalVersion } from './entries.ts'
import { advance, type Position, type RunSummary, summarise } from './summary.ts'

export type RunStore = Store<RunSummary>

export const openLocalStore = (): RunStore => openSqliteStore(stateDir('runs.db'))

export async function withLocalStore<Result>(use: (store: RunStore) => Promise<Result>): Promise<Result> {
  const store = openLocalStore()
  try {
    return await use(store)
  } finally {
    await store.close()
  }
}

/** One run's hash-chained record, and the artifacts that it names. */
export class Journal {
  readonly entries: Entry[] = []
  onEntry?: (entry: Entry, summary: RunSummary) => void
  readonly #store: RunStore
  #position?: Position
  readonly #links: Link[] = []
  #unsaved = new Map<string, string>()
  #writing: Promise<void> = Promise.resolve()

  constructor(store: RunStore) {
    this.#store = store
  }

  static async open(store: RunStore, runId: string): Promise<Journal> {
    const links = await store.links(runId)
    const broken = brokenLink(links)
    if (broken) throw new UserError('damaged-journal', `Entry ${broken.seq} of run ${runId} does not match its hash: the journal was changed.`)
    const journal = new Journal(store)
    for (const link of links) {
      const entry = JSON.parse(link.body) as Entry
      if (entry.type === 'opened' && entry.version > journalVersion) throw new UserError('newer-store', `Run ${runId} needs a newer Mergeproof.`)
      journal.#accept(link, entry, advance(journal.#position, entry))
    }
    return journal
  }

  get position(): Position {
    if (!this.#position) throw new Error('The journal is empty.')
    return this.#position
  }

  /** The hash that vouches for every entry so far. */
  get head(): string {
    return this.hashAt(-1)
  }

  hashAt(index: number): string {
    return this.#links.at(index)?.hash ?? ''
  }

  /** Resolves once the entry is durable. After one write fails, all later ones do. */
  append(happening: Happening): Promise<void> {
    const artifacts = this.#unsaved
    this.#unsaved = new Map()
    return (this.#writing = this.#writing.then(async () => {
      const entry: Entry = { ...happening, at: new Date().toISOString() }
      const link = nextLink(this.#links.at(-1), JSON.stringify(entry))
      const position = advance(this.#position, entry)
      const summary = summarise(position)
      await this.#store.append(link, summary, artifacts)
      this.#accept(link, entry, position)
      this.onEntry?.(entry, summary)
    }))
  }

  /** Returns the value's hash. The value is stored with the next entry. */
  keep(value: unknown): string {
    const text = encode(value)
    const hash = sha256(text)
    this.#unsaved.set(hash, text)
    return hash
  }

  keepOutputs(outputs: Outputs): Hashes {
    return Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, value === null ? null : this.keep(value)]))
  }

  async load<Value>(hash: string): Promise<Value> {
    const text = await this.#store.artifact(hash)
    if (text === undefined || sha256(text) !== hash) {
      throw new UserError('damaged-artifact', `Artifact ${hash.slice(0, 12)} of run ${this.position.id} is missing or was changed.`)
    }
    return decode<Value>(text)
  }

  /** The run's current artifacts, each checked against its hash. */
  async artifacts(): Promise<Partial<Artifacts>> {
    const artifacts: Partial<Record<ArtifactName, unknown>> = {}
    for (const [name, hash] of Object.entries(this.position.hashes)) {
      if (hash) artifacts[name as ArtifactName] = await this.load(hash)
    }
    return artifacts as Partial<Artifacts>
  }

  #accept(link: Link, entry: Entry, position: Position): void {
    this.#links.push(link)
    this.#position = position
    this.entries.push(entry)
  }
}
