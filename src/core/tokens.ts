import { createRequire } from 'node:module'
import type * as Encoding from 'gpt-tokenizer/encoding/o200k_base'

/** Merging is quadratic in the length of a word, so long runs are counted in pieces. */
const longRun = /(\S{256}|\s{256})/
/** Text such as `<|endoftext|>` is only text here. */
const plainText = { disallowedSpecial: new Set<string>() }

let encoding: typeof Encoding | undefined

/** The size of a text in the o200k encoding, which stands in for every vendor's. */
export function countTokens(text: string): number {
  const { countTokens: count } = (encoding ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as typeof Encoding)
  return text.split(longRun).reduce((sum, piece) => sum + count(piece, plainText), 0)
}
