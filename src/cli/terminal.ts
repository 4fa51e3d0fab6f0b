import { redact } from '../core/redact.ts'

const invisible = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu

/** Text from a repository or a model, with everything that could steer a terminal or reorder a line written out as an escape. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(invisible, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`)
}

export const progress = (text: string): void => console.error(printable(redact(text)))
