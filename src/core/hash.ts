import { hash, timingSafeEqual } from 'node:crypto'

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data)
}

/** Takes as long wherever the two differ, whatever their lengths. */
export function isSameSecret(one: string, other: string): boolean {
  return timingSafeEqual(hash('sha256', one, 'buffer'), hash('sha256', other, 'buffer'))
}

/** A short cache key for JSON-like parts. */
export function keyOf(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24)
}
