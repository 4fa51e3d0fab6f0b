import { isTestCode } from '../core/paths.ts'
import { lookUp } from '../graph/lookup.ts'
import type { Graph } from '../graph/types.ts'
import { lookTokens, queriesPerLook } from './limits.ts'
import { section } from './prompts.ts'

/** Answers a model's request for files, symbols or a search. */
export function lookAt(graph: Graph, queries: readonly string[]): string {
  const allowed = [...new Set(queries)].filter((query) => !isTestCode(query)).slice(0, queriesPerLook)
  return section('You asked to see', ...allowed.map((query) => lookUp(graph, query, lookTokens)))
}
