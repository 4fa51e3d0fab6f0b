import { isSecretFile } from '../core/paths.ts'
import { linesAround } from '../syntax/nodes.ts'
import { excerptLineLength, excerptLines } from './limits.ts'
import { countBreaks } from './text-file.ts'

/** The numbered lines around `line`, to follow a message. Messages go to models, so a secret file shows none. */
export function excerpt(path: string, text: string, line: number, heading: string): string {
  if (isSecretFile(path)) return ''
  const { start, end } = linesAround(text, line, excerptLines)
  const first = countBreaks(text.slice(0, start)) + 1
  const rows = text.slice(start, end).split('\n').map((row, index) => {
    const shown = row.length > excerptLineLength ? `${row.slice(0, excerptLineLength)}…` : row
    return `${String(first + index).padStart(String(first + excerptLines).length)}|${shown}`
  })
  return ` ${heading}:\n${rows.join('\n')}`
}

/** Words, and the whole line, so that a line that is all there counts for more. */
const featuresOf = (line: string): string[] => [line.trim(), ...(line.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])]

/** The line that best shows where `search` went wrong: in the stretch most like it, the first line that it lacks. */
export function nearestLine(text: string, search: string[]): number {
  const wanted = new Set(search.flatMap(featuresOf).filter(Boolean))
  const lines = text.split('\n')
  const shared = lines.map((line) => [...new Set(featuresOf(line))].filter((feature) => wanted.has(feature)))
  const counts = new Map<string, number>()
  for (const feature of shared.flat()) counts.set(feature, (counts.get(feature) ?? 0) + 1)
  // A rare word says more about the place than a common one.
  const scores = shared.map((features) => features.reduce((sum, feature) => sum + 1 / counts.get(feature)!, 0))

  let [sum, best, last] = [0, 0, 0]
  for (const [index, score] of scores.entries()) {
    sum += score - (scores[index - search.length] ?? 0)
    if (sum > best + 1e-9) [best, last] = [sum, index]
  }
  const first = Math.max(0, last - search.length + 1)
  const differing = lines.slice(first, last + 1).findIndex((line) => line.trim() && !wanted.has(line.trim()))
  return first + 1 + (search.length > excerptLines && differing !== -1 ? differing : Math.floor((last - first) / 2))
}
