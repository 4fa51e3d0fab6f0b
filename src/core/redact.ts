import { findSecrets } from './secrets.ts'

/** Replaces each secret with `[redacted:KIND]`. Line ends stay, so that line numbers still hold. */
export function redact(text: string): string {
  let result = ''
  let position = 0
  for (const { start, end, kind } of findSecrets(text)) {
    result += `${text.slice(position, start)}[redacted:${kind}]${text.slice(start, end).replaceAll(/[^\r\n]+/g, '')}`
    position = end
  }
  return result + text.slice(position)
}

export const countRedactions = (text: string): number => text.match(/\[redacted:[a-z-]+\]/g)?.length ?? 0
