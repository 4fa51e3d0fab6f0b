import { Redis } from 'ioredis'
import { messageOf, UserError } from '../core/errors.ts'

const maxReconnectMs = 1000

export const keyPrefix = 'mergeproof'

/** Fails at once if Redis is not there. Once connected, commands wait out any outage. */
export async function connectRedis(url: string, { enableAutoPipelining = false } = {}): Promise<Redis> {
  const address = URL.parse(url)
  if (!address || !/^rediss?:$/.test(address.protocol)) throw new UserError('usage', '--redis takes an address such as redis://127.0.0.1:6379.')
  const redis = new Redis(url, { enableAutoPipelining, lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: (tries) => Math.min(tries * 100, maxReconnectMs) })
  let cause: unknown
  redis.on('error', (error) => (cause = error))
  try {
    await redis.connect()
    return redis
  } catch (error) {
    redis.disconnect()
    throw new UserError('no-redis', `Cannot use Redis at ${address.host}: ${messageOf(cause ?? error)}`)
  }
}

/** Settings under which Redis may lose what it has acknowledged. */
export async function durabilityFaults(redis: Redis): Promise<string[]> {
  const info = await redis.info()
  return [
    !/^aof_enabled:1/m.test(info) && 'Redis may forget accepted tickets when it restarts. Set `appendonly yes`.',
    /^maxmemory_policy:allkeys/m.test(info) && 'Redis may evict runs. Set `maxmemory-policy noeviction`.',
  ].filter((fault) => typeof fault === 'string')
}
