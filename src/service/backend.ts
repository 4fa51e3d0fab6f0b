import { openLocalStore, type RunStore } from '../pipeline/journal.ts'
import { localQueue } from './queue/local.ts'
import type { Queue } from './queue/types.ts'

export interface Backend extends AsyncDisposable {
  store: RunStore
  queue: Queue
}

export async function openStore(redisUrl: string | undefined): Promise<RunStore> {
  return redisUrl ? (await import('../store/redis.ts')).openRedisStore(redisUrl) : openLocalStore()
}

/** Redis and BullMQ, or without an address SQLite alone. */
export async function openBackend(redisUrl: string | undefined): Promise<Backend> {
  const store = await openStore(redisUrl)
  const queue = redisUrl ? await (await import('./queue/bull.ts')).bullQueue(redisUrl, store) : localQueue(store)
  return { store, queue, [Symbol.asyncDispose]: () => queue.close().finally(() => store.close()) }
}
