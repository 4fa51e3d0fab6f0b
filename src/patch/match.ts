import type { Range } from '../syntax/nodes.ts'
import { indentOf, isBlank, reindent } from './indent.ts'
import { maxCandidates } from './limits.ts'
import { countBreaks, type Splice } from './text-file.ts'

const startsLine = (text: string, at: number): boolean => at === 0 || text[at - 1] === '\n'
const endsLine = (text: string, at: number): boolean => at === text.length || text[at] === '\n'
const splitsWord = (text: string, at: number): boolean => at > 0 && /^[\w$]{2}$/.test(text.slice(at - 1, at + 1))

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1)

function occurrences(text: string, needle: string): number[] {
  const found: number[] = []
  for (let at = text.indexOf(needle); at !== -1 && found.length <= maxCandidates; at = text.indexOf(needle, at + 1)) found.push(at)
  return found
}

function exactMatches(text: string, search: string[], replace: string[]): Splice[] {
  const needle = search.join('\n')
  const all = occurrences(text, needle).map((start) => ({ start, end: start + needle.length, text: '' }))
  if (all.length > maxCandidates) return all
  const matches = all.filter(({ start, end }) => {
    // `limit = 1` is not in `limit = 10`, and a blank line is not the edge of a full one.
    const opens = isBlank(search[0]!) ? startsLine(text, start) : !splitsWord(text, start)
    return opens && (isBlank(search.at(-1)!) ? endsLine(text, end) : !splitsWord(text, end))
  })
  // A SEARCH ends with a line break, so a whole line beats the beginnings of longer ones.
  const [whole, ...rivals] = matches.filter(({ end }) => endsLine(text, end))
  const replacement = replace.join('\n')
  return (whole && rivals.length === 0 && startsLine(text, whole.start) ? [whole] : matches).map((match) => ({ ...match, text: replacement }))
}

function indentedMatches(text: string, search: string[], replace: string[]): Splice[] {
  const unindented = (lines: string[]) => `\n${lines.map((line) => line.slice(indentOf(line).length)).join('\n')}\n`
  const lines = text.split('\n')
  const flat = unindented(lines)
  const candidates = occurrences(flat, unindented(search))
  let [line, start, previous] = [0, 0, 0]
  return candidates.flatMap((at) => {
    for (let skip = countBreaks(flat.slice(previous, at)); skip > 0; skip--) start += lines[line++]!.length + 1
    previous = at
    const found = lines.slice(line, line + search.length)
    const indented = candidates.length > maxCandidates ? [] : reindent(search, found, replace, text)
    return indented ? [{ start, end: start + found.join('\n').length, text: indented.join('\n') }] : []
  })
}

export function withoutBlankEdges(lines: string[]): string[] {
  return lines.slice(lines.findIndex((line) => !isBlank(line)), lines.findLastIndex((line) => !isBlank(line)) + 1)
}

/** Every place that `search`, which is not blank, could mean, each with the text that would replace it. */
export function findMatches(text: string, search: string[], replace: string[]): Splice[] {
  const exact = exactMatches(text, search, replace)
  if (exact.length > 1) return exact
  if (exact[0]) {
    // Found inside a line's indentation: the replacement's other lines need that indentation too.
    const { start } = exact[0]
    const from = lineStart(text, start)
    if (from === start || !isBlank(text.slice(from, start))) return exact
    const indented = search.length === 1 && reindent(search, [text.slice(from, exact[0].end)], replace, text)
    return indented ? [{ ...exact[0], start: from, text: indented.join('\n') }] : exact
  }
  const indented = indentedMatches(text, search, replace)
  const trimmed = withoutBlankEdges(search)
  return indented.length > 0 || trimmed.length === search.length ? indented : findMatches(text, trimmed, withoutBlankEdges(replace))
}

/** Widens the removal of whole lines to their line break, so that no blank line is left. */
export function removeLines(text: string, { start, end }: Range): Splice {
  const from = lineStart(text, start)
  return isBlank(text.slice(from, start)) && text[end] === '\n' ? { start: from, end: end + 1, text: '' } : { start, end, text: '' }
}
