import { setTimeout } from 'node:timers/promises'
import type { Records } from '../../store/types.ts'
import { openJobs } from '../jobs.ts'
import { pollMs } from '../limits.ts'
import type { Queue } from './types.ts'

/** For one machine: the table of open jobs, oldest first, is the queue. */
export function localQueue(store: Records): Queue {
  return {
    offer() {},
    async work(attend, concurrency, signal) {
      const working = new Map<string, Promise<unknown>>()
      const resting = new Map<string, number>()
      while (!signal.aborted) {
        for (const [id, until] of resting) if (until <= Date.now()) resting.delete(id)
        const ready = (await openJobs.keys(store)).filter((id) => !working.has(id) && !resting.has(id))
        for (const id of ready.slice(0, concurrency - working.size)) {
          working.set(id, attend(id).then((wait = 0) => [resting.set(id, Date.now() + wait), working.delete(id)]))
        }
        await Promise.race([setTimeout(pollMs), ...working.values()])
      }
      await Promise.all(working.values())
    },
    close: async () => {},
  }
}
