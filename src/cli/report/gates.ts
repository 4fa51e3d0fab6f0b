import { styleText } from 'node:util'
import { formatDuration } from '../../core/format.ts'
import type { GateResult, GateStatus } from '../../core/verdict.ts'
import { printable } from '../terminal.ts'

const marks = {
  'passed': ['green', '✓'],
  'failed': ['red', '✗'],
  'unverified': ['yellow', '?'],
  'waived': ['yellow', '~'],
  'not-applicable': ['dim', '-'],
} as const satisfies Record<GateStatus, unknown>

export const indented = (text: string, by = '    '): string => printable(text).replaceAll('\n', `\n${by}`)

export function statusLine(status: GateStatus, name: string, word: string, text: string): string {
  const [colour, mark] = marks[status]
  return `${styleText(colour, mark)} ${name.padEnd(10)} ${styleText(colour, word.padEnd(14))} ${indented(text)}`
}

export function gateLine({ name, status, ms, summary }: GateResult): string {
  return statusLine(status, name, status, `${formatDuration(ms).padStart(7)}  ${summary}`)
}
