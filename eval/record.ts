import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../src/core/errors.ts'
import type { RunSummary } from '../src/pipeline/summary.ts'
import type { Grade } from './grade.ts'

/** How one attempt at a task stands. */
export interface Attempt extends Pick<RunSummary, 'repairs' | 'usage' | 'edits' | 'model' | 'reason' | 'message'> {
  status: RunSummary['status']
  /** The run, for `mergeproof show`. The baseline has none. */
  id?: string
  commit?: string
  /** Reply files that it cannot go on without. */
  awaits?: string[]
  /** Only for a shipped change with hidden tests. */
  grade?: Grade
}

const version = 1
const fileIn = (dir: string) => join(dir, 'result.json')

export function readAttempt(dir: string): Attempt | undefined {
  if (!existsSync(fileIn(dir))) return undefined
  const stored = JSON.parse(readFileSync(fileIn(dir), 'utf8')) as Attempt & { version: number }
  if (stored.version !== version) throw new UserError('bad-result', `${fileIn(dir)} is not a version ${version} result.`)
  return stored
}

export function writeAttempt(dir: string, attempt: Attempt): void {
  writeFileSync(`${fileIn(dir)}.new`, JSON.stringify({ version, ...attempt }, null, 2))
  renameSync(`${fileIn(dir)}.new`, fileIn(dir))
}
