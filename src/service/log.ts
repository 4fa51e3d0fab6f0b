import { redact } from '../core/redact.ts'

/** One line of JSON on stderr. `event` is a fixed word to search for. */
export function log(level: 'info' | 'warn' | 'error', event: string, fields: Record<string, unknown> = {}): void {
  const line = JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }, (_, value: unknown) => {
    const plain = value instanceof Error ? (value.stack ?? value.message) : value
    return typeof plain === 'string' ? redact(plain) : plain
  })
  process.stderr.write(`${line}\n`)
}
