import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { drizzle } from 'drizzle-orm/libsql/sqlite3'
import * as schema from './schema'

export function openDatabase() {
  const path = process.env.DATABASE_PATH ?? '.data/teamspace.db'
  mkdirSync(dirname(path), { recursive: true })
  return drizzle(`file:${path}`, { schema })
}
