import type { Records, Swap } from '../store/types.ts'

/** A record as it was read. `becomes` is the swap that replaces exactly that version, or deletes it. */
export interface Found<Value> {
  value: Value | undefined
  becomes(value: Value | undefined): Swap
}

/** A table of JSON records. */
export function defineTable<Value>(table: string) {
  const found = (key: string, from: string | undefined): Found<Value> => ({
    value: from === undefined ? undefined : (JSON.parse(from) as Value),
    becomes: (value) => ({ table, key, from, to: JSON.stringify(value) }),
  })
  const find = async (store: Records, key: string) => found(key, await store.record(table, key))
  return {
    find,
    get: async (store: Records, key: string) => (await find(store, key)).value,
    keys: (store: Records) => store.recordKeys(table),
    /** Fails if the key is taken. */
    adding: (key: string, value: Value): Swap => found(key, undefined).becomes(value),
  }
}

/** Reads and swaps until nobody else has written in between. */
export async function transact(store: Records, plan: () => Promise<Swap[]>): Promise<void> {
  while (!(await store.swap(await plan())));
}
