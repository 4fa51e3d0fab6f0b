import { clean } from '../pipeline/clean.ts'
import type { RunRequest } from '../pipeline/run.ts'
import { attend } from './attend.ts'
import { openBackend } from './backend.ts'
import { busyRetryMs, sweepMs, unusedCacheDays } from './limits.ts'
import { log } from './log.ts'
import { clearLeftovers } from './retention.ts'

export interface WorkerOptions {
  redisUrl?: string
  settings: RunRequest['settings']
  concurrency: number
  /** How long runs may go on once the worker is told to stop. */
  graceSeconds: number
}

/** Works until `stop` aborts. Runs that outlast the grace are halted, and go back to the queue. */
export async function runWorker({ redisUrl, settings, concurrency, graceSeconds }: WorkerOptions, stop: AbortSignal): Promise<void> {
  await using backend = await openBackend(redisUrl)
  const { store, queue } = backend
  const letGo = new AbortController()
  stop.addEventListener('abort', () => {
    log('info', 'worker-stopping', { graceSeconds })
    setTimeout(() => letGo.abort(), graceSeconds * 1000).unref()
  })
  const complain = (error: unknown, id?: string) => log('error', 'fault', { id, error })
  await clearLeftovers(store).catch(complain)
  const sweeper = setInterval(() => Promise.all([clearLeftovers(store), clean({ unusedDays: unusedCacheDays })]).catch(complain), sweepMs)
  log('info', 'worker-ready', { concurrency })
  const place = { store, settings, signal: letGo.signal }
  const attendSafely = (id: string) =>
    attend(place, id).catch((error: unknown) => {
      complain(error, id)
      return busyRetryMs
    })
  await queue.work(attendSafely, concurrency, stop).finally(() => clearInterval(sweeper))
}
