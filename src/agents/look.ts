import { isTestCode } from '../core/paths.ts'
import { lookUp } from '../graph/lookup.ts'
import type { Graph } from '../graph/types.ts'
import { lookTokens, queriesPerLook } from './limits.ts'
import { section } from './prompts.ts'

/** A model may ask for a few things at once, and never for a test. */
export const allowedQueries = (queries: readonly string[]): string[] => [...new Set(queries)].filter((query) => !isTestCode(query)).slice(0, queriesPerLook)

/** Answers a model's request for files, symbols or a search. */
export function lookAt(graph: Graph, queries: readonly string[]): string {
  return section('You asked to see', ...allowedQueries(queries).map((query) => lookUp(graph, query, lookTokens)))
}
