import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { stateDir } from '../core/home.ts'
import { runDir } from '../pipeline/context.ts'
import type { RunStore } from '../pipeline/journal.ts'
import { branchPrefix } from '../pipeline/run.ts'
import { remove } from '../core/cache.ts'
import { gitMaybe } from '../workspace/git.ts'
import { cancellations, jobs, openJobs } from './jobs.ts'
import { dayMs } from './limits.ts'

const leftovers = (...parts: string[]): string => stateDir('leftovers', ...parts)

/** Removes jobs that ended long ago, with their journals and artifacts. Runs from the command line have no job, and stay. */
export async function expireJobs(store: RunStore, keepDays: number): Promise<number> {
  let removed = 0
  for (const id of await jobs.keys(store)) {
    const found = await jobs.find(store, id)
    if ((found.value?.endedAt ?? Infinity) > Date.now() - keepDays * dayMs || (await openJobs.get(store, id))) continue
    await store.removeRun(id)
    if (await store.swap([found.becomes(undefined), (await cancellations.find(store, id)).becomes(undefined)])) removed++
  }
  return removed
}

/** Notes that a job may leave reports on this machine, and a branch in `clone`. */
export function rememberLeftovers(id: string, clone = ''): void {
  mkdirSync(leftovers(), { recursive: true })
  writeFileSync(leftovers(id), clone)
}

/** Removes what expired jobs left on this machine. */
export async function clearLeftovers(store: RunStore): Promise<void> {
  for (const id of existsSync(leftovers()) ? readdirSync(leftovers()) : []) {
    if (await jobs.get(store, id)) continue
    const cwd = readFileSync(leftovers(id), { encoding: 'utf8', flag: 'a+' })
    const branches = cwd && existsSync(cwd) && (await gitMaybe({ cwd }, ['for-each-ref', '--format=%(refname)', `refs/heads/${branchPrefix}*${id.slice(0, 6)}`]))
    for (const ref of branches ? branches.split('\n') : []) await gitMaybe({ cwd }, ['update-ref', '-d', ref])
    await remove(runDir(id))
    await remove(leftovers(id))
  }
}
