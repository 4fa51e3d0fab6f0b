import { stripVTControlCharacters } from 'node:util'
import { guestRoot } from '../../sandbox/types.ts'
import { maxMessageChars, maxOutputChars } from './limits.ts'
import type { Finding, Frame } from './types.ts'

/** Drops what differs from box to box: colours, the port and the repository's folder. */
function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/https?:\/\/(localhost|127\.0\.0\.1):\d+/g, '')
    .replaceAll(`file://${guestRoot}/`, '')
    .replaceAll(`${guestRoot}/`, '')
    .trim()
}

export function clip(text: string, max = maxMessageChars): string {
  const whole = plain(text)
  return whole.length > max ? `${whole.slice(0, max)}…` : whole
}

/** The end of a program's output, without stack frames. */
export function lastWords(output: string): string {
  return plain(output.slice(-20 * maxOutputChars)).replace(/^\s+at .*\n?/gm, '').slice(-maxOutputChars).trim()
}

export function finding(code: string, message: string, frames: Frame[] = [], file?: string): Finding {
  const [frame] = frames
  return { gate: 'render', code, path: frame?.path ?? file ?? null, line: frame?.line ?? null, message: clip(message), ...(frame && { frames }) }
}

/** True for the errors that Node, Chromium, ofetch and axios give when there is no network. */
export function isNetworkError(message: string): boolean {
  return /fetch failed|Failed to fetch(?! dynamically)|Network Error|<no response>|EAI_AGAIN|ENOTFOUND|ENETUNREACH|connect EPERM/.test(message)
}

/** "load$1 is not a function": the bundler numbers names that clash, and may number them otherwise in the next build. */
export const withoutNumbering = (message: string): string => message.replace(/(?<=\w)\$[\da-zA-Z]{1,2}\b/g, '')

export const identityOf = ({ code, path, line, fingerprint, message }: Finding): string => JSON.stringify([code, path, line, fingerprint ?? message])
