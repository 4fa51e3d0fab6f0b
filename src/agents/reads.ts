import { takeWithin } from '../graph/excerpt.ts'
import { lookUp } from '../graph/lookup.ts'
import { outlineOf } from '../graph/related.ts'
import type { Graph } from '../graph/types.ts'
import { allowedQueries } from './look.ts'
import { section } from './prompts.ts'

/** What the plan says to read: the shortest in full while `maxTokens` lasts, and of the rest only what each offers to others. */
export function showReads(graph: Graph, reads: readonly string[], maxTokens: number): string {
  const queries = allowedQueries(reads)
  const answers = queries.map((query) => lookUp(graph, query, maxTokens))
  const byLength = answers.toSorted((a, b) => a.length - b.length)
  const whole = new Set([byLength[0], ...takeWithin(byLength, maxTokens)])
  return section('For reference', ...answers.map((answer, index) => (whole.has(answer) ? answer : outlineOf(graph, queries[index]!))))
}
