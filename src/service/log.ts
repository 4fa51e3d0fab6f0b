import { redact } from '../core/redact.ts'

/** One line of JSON on stderr. `event` is a fixed word to search for. Free text goes in `message` or `error`, which are redacted. */
export function log(level: 'info' | 'warn' | 'error', event: string, fields: Record<string, unknown> = {}): void {
  const line = JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }, (name, value: unknown) => {
    const plain = value instanceof Error ? (value.stack ?? value.message) : value
    return typeof plain === 'string' && ['message', 'error'].includes(name) ? redact(plain) : plain
  })
  process.stderr.write(`${line}\n`)
}
