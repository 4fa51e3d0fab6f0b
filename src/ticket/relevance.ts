import { UserError } from '../core/errors.ts'
import { maxSliceLength } from './limits.ts'

/** A piece of an attached document: an operation, or a token. */
export interface Part {
  /** The words that describe it. */
  about: string
}

export interface Slicer<Piece extends Part = Part> {
  parts: Piece[]
  /** The parts that a text names outright. */
  namedIn(text: string): Piece[]
  /** These parts, with all that they refer to. */
  render(parts: Piece[]): string
  /** How to name a part, for error messages. */
  example: string
}

const filler = new Set('the and for with that this from api all are not use when then given see json yaml token design openapi'.split(' '))

function wordsOf(text: string): Set<string> {
  const words = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []
  return new Set(words.map((word) => word.replace('colour', 'color').replace(/ies$/, 'y').replace(/s$/, '')).filter((word) => !filler.has(word)))
}

/** The parts that share the most, and the rarest, words with `text`, best first. */
function closest<Piece extends Part>(parts: Piece[], text: string): Piece[] {
  const wanted = wordsOf(text)
  const shared = parts.map(({ about }) => [...wordsOf(about)].filter((word) => wanted.has(word)))
  const uses = Map.groupBy(shared.flat(), (word) => word)
  const ranked = parts
    .map((part, index) => ({ part, score: shared[index]!.reduce((sum, word) => sum + Math.log(1 + parts.length / uses.get(word)!.length), 0) }))
    .sort((a, b) => b.score - a.score)
  return ranked.filter(({ score }) => score > 0 && score >= ranked[0]!.score / 2).map(({ part }) => part)
}

/** The part of a document that `text` is about. What it names is never cut to fit; what merely resembles it may be. */
export function slice<Piece extends Part>({ parts, namedIn, render, example }: Slicer<Piece>, name: string, text: string, fragment: string): string {
  const named = namedIn(fragment || text)
  if (fragment && named.length === 0) throw new UserError('bad-attachment', `${name} has no part "${fragment}". Name one such as ${example}.`)
  const similar = named.length > 0 ? [] : closest(parts, text)
  let chosen = [named, similar, parts].find((list) => list.length > 0) ?? []
  let rendered = render(chosen)
  while (rendered.length > maxSliceLength && similar.length > 0 && chosen.length > 1) {
    chosen = chosen.slice(0, chosen.length >> 1)
    rendered = render(chosen)
  }
  if (rendered.length <= maxSliceLength) return rendered
  throw new UserError('too-large', `The part of ${name} to attach is over ${maxSliceLength} characters. Name only what the ticket needs, such as ${example}.`)
}
