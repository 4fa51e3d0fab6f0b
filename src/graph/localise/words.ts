import { stemmer } from 'stemmer'
import { memoise } from '../facts/cache.ts'

const compound = /[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu
const part = /\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}{1,2}|\p{L}|\p{N}+/gu
const maxCompoundLength = 80

const filler = new Set(
  `a an the and or but if of to in on at by for from with as is are was be been it its this that these those there their they we our you your
  not no do does did can should would will when while then than so also only has have had into which what who how any each some such
  fix fixes fixed feat chore refactor perf bug issue please make makes now instead properly correctly correct via co authored`.split(/\s+/),
)

/** `useMediaCards` and `use-media-cards` both give `use`, `media`, `card`. Filler words give empty strings. */
const stemsOfCompound = memoise((word): string[] =>
  (word.match(part) ?? []).map((piece) => piece.toLowerCase()).map((piece) => (filler.has(piece) || /^[a-z\d]$/.test(piece) ? '' : stemmer(piece))),
)

const compoundsIn = (text: string): string[] => (text.match(compound) ?? []).filter(({ length }) => length <= maxCompoundLength)

export const stemsIn = (text: string): string[] => compoundsIn(text).flatMap(stemsOfCompound)

/** Stems, and each pair of neighbours. A pair tells `MediaCard` from a file that has both words apart. */
export function termsOf(stems: readonly string[]): string[] {
  return stems.flatMap((stem, at) => (!stem ? [] : stems[at + 1] ? [stem, `${stem} ${stems[at + 1]}`] : stem))
}

export type Counts = Map<string, number>

export function addTo(counts: Counts, key: string, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount)
}

/** How often each term occurs in source code. Pairs are those within one name. */
export function countTerms(text: string): Counts {
  const words: Counts = new Map()
  for (const word of compoundsIn(text)) addTo(words, word)
  const counts: Counts = new Map()
  for (const [word, count] of words) for (const term of termsOf(stemsOfCompound(word))) addTo(counts, term, count)
  return counts
}
