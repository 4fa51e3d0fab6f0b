import type { PastCommit } from '../../core/history.ts'
import { addTo, type Counts, stemsIn, termsOf } from './words.ts'

const weights = { recent: 0.28, similar: 0.44, together: 0.4 }
/** A change counts as recent for about this many commits. */
const recentSpan = 5

/** What earlier commits say of each file: it changed lately, under a title like the ticket, or along with files that match. */
export function historyScores(history: readonly PastCommit[], terms: Counts, matches: Counts): Counts {
  // A commit with no parent touches everything, and so says nothing.
  const commits = history.filter(({ parent }) => parent).map(({ title, files }) => ({ words: new Set(termsOf(stemsIn(title))), paths: files.map(({ path }) => path) }))
  const rarity = (term: string) => Math.log(1 + commits.length / (1 + commits.filter(({ words }) => words.has(term)).length))
  const wanted = [...terms].map(([term, weight]) => ({ term, weight: weight * rarity(term) }))
  const total = wanted.reduce((sum, { weight }) => sum + weight, 1e-9)
  const pull = (path: string) => (matches.get(path) ?? 0) ** 3
  const [recent, similar, together] = [new Map(), new Map(), new Map()] as [Counts, Counts, Counts]
  for (const [age, { words, paths }] of commits.entries()) {
    const likeness = wanted.reduce((sum, { term, weight }) => sum + (words.has(term) ? weight : 0), 0) / total
    const pulled = paths.reduce((sum, path) => sum + pull(path), 0)
    for (const path of paths.filter((each) => matches.has(each))) {
      addTo(recent, path, Math.exp(-age / recentSpan) / Math.sqrt(paths.length))
      addTo(similar, path, likeness / Math.sqrt(paths.length))
      addTo(together, path, Math.max(0, pulled - pull(path)) / paths.length)
    }
  }
  const most = together.values().reduce((a, b) => Math.max(a, b), 1e-9)
  const scoreOf = (path: string) =>
    weights.recent * Math.tanh(recent.get(path)!) + weights.similar * Math.sqrt(similar.get(path)!) + weights.together * Math.sqrt(together.get(path)! / most)
  return new Map(recent.keys().map((path) => [path, scoreOf(path)]))
}
