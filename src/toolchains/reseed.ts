import { randomInt, randomUUID } from 'node:crypto'

/** How many of each Node draws ahead. */
const ahead = { uuids: 128, integers: 1024 }
const widestRange = 2 ** 48 - 1

/** Rids a process that was restored from a snapshot of the randomness that all its copies hold. OpenSSL has reseeded itself by now. */
export function reseed(): void {
  for (let left = ahead.uuids; left > 0; left--) randomUUID()
  for (let left = ahead.integers; left > 0; left--) randomInt(2)
  // V8's own generator cannot be seeded again.
  Math.random = () => randomInt(widestRange) / widestRange
}
