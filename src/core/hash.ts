import { hash } from 'node:crypto'

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data)
}

/** A short cache key for JSON-like parts. */
export function keyOf(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24)
}
