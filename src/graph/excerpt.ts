import { countTokens } from '../core/tokens.ts'

/** Stands for lines that are left out. */
const gap = '⋮'
const maxLineLength = 2000
const closer = /^\s*([)\]}>]|<\/|\/>)/

export const lineRange = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, at) => first + at)

/** For each line, the nearest line above it that is indented less. A blank line goes with the next one. */
function parentsOf(lines: readonly string[]): (number | undefined)[] {
  const indents = lines.map((line) => line.search(/\S/))
  for (let at = lines.length - 1; at >= 0; at--) if (indents[at] === -1) indents[at] = indents[at + 1] ?? 0
  const open: number[] = []
  return indents.map((indent, at) => {
    while (open.length > 0 && indents[open.at(-1)!]! >= indent) open.pop()
    const parent = open.at(-1)
    open.push(at)
    return parent
  })
}

function distancesFrom(focus: ReadonlySet<number>, length: number): number[] {
  const distances = Array.from({ length }, (_, at) => (focus.has(at) ? 0 : length + at))
  for (let at = 1; at < length; at++) distances[at] = Math.min(distances[at]!, distances[at - 1]! + 1)
  for (let at = length - 2; at >= 0; at--) distances[at] = Math.min(distances[at]!, distances[at + 1]! + 1)
  return distances
}

function render(lines: readonly string[], kept: ReadonlySet<number>): string {
  const isShown = (at: number) => kept.has(at) || (lines[at]!.length < 12 && kept.has(at - 1) && (kept.has(at + 1) || closer.test(lines[at]!)))
  return lines.flatMap((line, at) => (isShown(at) ? line : at === 0 || isShown(at - 1) ? gap : [])).join('\n')
}

export interface Focus {
  /** Lines, counted from 1, that are shown whatever they cost. */
  always?: readonly number[]
  /** Lines that are shown while there is room, best first. */
  wanted?: readonly number[]
}

/**
 * A text of any language, folded by its indentation to about `maxTokens`: the lines in focus, the lines that enclose them,
 * then their neighbours and the outline. What is shown is exact, so an edit can quote it.
 */
export function excerpt(text: string, maxTokens: number, { always = [], wanted = [] }: Focus = {}): string {
  const lines = text.trimEnd().split('\n').map((line) => (line.length > maxLineLength ? `${line.slice(0, maxLineLength / 10)}${gap}` : line))
  const parents = parentsOf(lines)
  const kept = new Set<number>()
  let room = maxTokens
  function keep(line: number, free = false): boolean {
    const chain = []
    for (let at: number | undefined = line; at !== undefined && !kept.has(at); at = parents[at]) chain.push(at)
    const cost = free ? 0 : chain.reduce((sum, at) => sum + countTokens(`${lines[at]}\n`) + (kept.has(at - 1) || kept.has(at + 1) ? 0 : 2), 0)
    if (cost > room) return false
    room -= cost
    for (const at of chain) kept.add(at)
    return true
  }
  const exists = (line: number) => line >= 1 && line <= lines.length
  for (const line of always.filter(exists)) keep(line - 1, true)
  wanted.filter(exists).every((line) => keep(line - 1))

  const distances = distancesFrom(kept, lines.length)
  const folds: number[] = []
  parents.forEach((parent, at) => (folds[at] = parent === undefined || kept.has(parent) ? 0 : folds[parent]! + 1))
  // One level of folding counts as much as a doubled distance.
  const remoteness = (at: number) => folds[at]! * 2 + Math.log2(1 + distances[at]!)
  lines.keys().toArray().sort((a, b) => remoteness(a) - remoteness(b)).every((at) => keep(at))
  return render(lines, kept)
}

/** Far more characters than tokens can hold are not worth counting. */
export const fitsIn = (text: string, maxTokens: number): boolean => text.length <= maxTokens * 12 && countTokens(text) <= maxTokens

/** The whole text if it fits, else an excerpt. */
export const fitted = (text: string, maxTokens: number, focus?: Focus): string => (fitsIn(text, maxTokens) ? text.trimEnd() : excerpt(text, maxTokens, focus))

/** The first items that fit in a budget together, one on each line. */
export function takeWithin(items: Iterable<string>, maxTokens: number): string[] {
  let room = maxTokens
  const taken = []
  for (const item of items) {
    if ((room -= countTokens(item) + 1) < 0) break
    taken.push(item)
  }
  return taken
}
