import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Level } from '../../src/core/verdict.ts'
import type { Outcome } from './outcome.ts'
import type { PlainOutcome } from './plain.ts'

interface Trial {
  /** The number of cases in the change that gave this result. Only a pass is ever shared. */
  together: number
}

export interface Columns {
  /** `gates` is what ran beside pre-flight: all of them, or only the expected one. */
  verify: Trial & Outcome & { level: Level; gates: 'all' | 'expected' }
  plain: Trial & PlainOutcome
}

/** `key` changes with the app and with the case, so an outdated result is never used. */
type Rows<Column extends keyof Columns> = Record<string, Columns[Column] & { key: string }>

const version = 1
const fileOf = (column: keyof Columns): string => join(import.meta.dirname, `${column}.json`)

export function readResults<Column extends keyof Columns>(column: Column): Rows<Column> {
  const stored = existsSync(fileOf(column)) && (JSON.parse(readFileSync(fileOf(column), 'utf8')) as { version: number; rows: Rows<Column> })
  return stored && stored.version === version ? stored.rows : {}
}

export function saveResult<Column extends keyof Columns>(column: Column, name: string, row: Rows<Column>[string]): void {
  const lines = Object.entries({ ...readResults(column), [name]: row }).map((entry) => `    ${entry.map((part) => JSON.stringify(part)).join(': ')}`)
  writeFileSync(fileOf(column), `{\n  "version": ${version},\n  "rows": {\n${lines.sort().join(',\n')}\n  }\n}\n`)
}
