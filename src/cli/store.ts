import type { RunStore } from '../pipeline/journal.ts'
import { openStore } from '../service/backend.ts'
import type { Flags, Values } from './command.ts'

export const redisFlag = {
  redis: { type: 'string', value: 'URL', help: "The Redis that holds the service's runs (default: MERGEPROOF_REDIS_URL)" },
} as const satisfies Flags

export const redisUrlIn = (flags: Values<typeof redisFlag>): string | undefined => flags.redis ?? (process.env.MERGEPROOF_REDIS_URL || undefined)

export async function withStore<Result>(flags: Values<typeof redisFlag>, use: (store: RunStore) => Promise<Result>): Promise<Result> {
  const store = await openStore(redisUrlIn(flags))
  return use(store).finally(() => store.close())
}
