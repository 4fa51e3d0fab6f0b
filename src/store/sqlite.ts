import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync, type SQLInputValue } from 'node:sqlite'
import { UserError } from '../core/errors.ts'
import { isGone, leaseMs, newHolder } from './holder.ts'
import { JournalConflict, type Link, type Listed, type Store } from './types.ts'

/** Entry N takes a database from format N to N + 1. Released entries never change. */
const migrations = [
  `CREATE TABLE runs (id TEXT PRIMARY KEY, repo TEXT NOT NULL, created_at TEXT NOT NULL, cancelled INTEGER NOT NULL DEFAULT 0, summary TEXT NOT NULL);
   CREATE INDEX runs_by_age ON runs (created_at);
   CREATE TABLE journal (run TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (run, seq));
   CREATE TABLE artifacts (hash TEXT PRIMARY KEY, body TEXT NOT NULL);
   CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires INTEGER NOT NULL);`,
]

export function openSqliteStore<Summary extends Listed>(file: string): Store<Summary> {
  // Artifacts hold private source code.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const db = new DatabaseSync(file, { timeout: 10_000 })
  const all = <Row>(sql: string, ...values: SQLInputValue[]) => db.prepare(sql).all(...values) as Row[]
  const changes = (sql: string, ...values: SQLInputValue[]) => db.prepare(sql).run(...values).changes > 0

  function transaction<Result>(work: () => Result): Result {
    db.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      db.exec('COMMIT')
      return result
    } finally {
      if (db.isTransaction) db.exec('ROLLBACK')
    }
  }

  function isLeased(name: string): boolean {
    return all<{ holder: string }>('SELECT holder FROM leases WHERE name = ? AND expires > ?', name, Date.now()).some(({ holder }) => !isGone(holder))
  }

  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL')
  transaction(() => {
    const format = all<{ user_version: number }>('PRAGMA user_version')[0]!.user_version
    if (format > migrations.length) throw new UserError('newer-store', `${file} was written by a newer Mergeproof. Upgrade to read it.`)
    if (format < migrations.length) db.exec(`${migrations.slice(format).join('\n')} PRAGMA user_version = ${migrations.length}`)
  })

  return {
    async append({ seq, body, hash }, summary, artifacts) {
      transaction(() => {
        if (!changes('INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?)', summary.id, seq, body, hash)) throw new JournalConflict(summary.id)
        for (const artifact of artifacts) changes('INSERT OR IGNORE INTO artifacts VALUES (?, ?)', ...artifact)
        changes(
          'INSERT INTO runs (id, repo, created_at, summary) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET summary = excluded.summary',
          summary.id, summary.repo, summary.createdAt, JSON.stringify(summary),
        )
      })
    },
    links: async (runId, after = 0) => all<Link>('SELECT seq, body, hash FROM journal WHERE run = ? AND seq > ? ORDER BY seq', runId, after),
    artifact: async (hash) => all<{ body: string }>('SELECT body FROM artifacts WHERE hash = ?', hash)[0]?.body,
    async runs({ repo, idPrefix = '', limit = -1 } = {}) {
      const sql = 'SELECT summary FROM runs WHERE instr(id, ?) = 1 AND repo = coalesce(?, repo) ORDER BY created_at DESC LIMIT ?'
      return all<{ summary: string }>(sql, idPrefix, repo ?? null, limit).map(({ summary }) => JSON.parse(summary) as Summary)
    },
    async lease(name) {
      const holder = newHolder()
      const taken = transaction(() => !isLeased(name) && changes('REPLACE INTO leases VALUES (?, ?, ?)', name, holder, Date.now() + leaseMs))
      if (!taken) return undefined
      return {
        renew: async () => changes('UPDATE leases SET expires = ? WHERE name = ? AND holder = ?', Date.now() + leaseMs, name, holder),
        release: async () => void changes('DELETE FROM leases WHERE name = ? AND holder = ?', name, holder),
      }
    },
    isLeased: async (name) => isLeased(name),
    setCancelled: async (runId, cancelled) => void changes('UPDATE runs SET cancelled = ? WHERE id = ?', Number(cancelled), runId),
    isCancelled: async (runId) => all('SELECT 1 FROM runs WHERE id = ? AND cancelled', runId).length > 0,
    close: async () => db.close(),
  }
}
