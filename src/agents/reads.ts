import { isTestCode } from '../core/paths.ts'
import { countTokens } from '../core/tokens.ts'
import { lookUp } from '../graph/lookup.ts'
import { outlineOf } from '../graph/related.ts'
import type { Graph } from '../graph/types.ts'
import { queriesPerLook } from './limits.ts'
import { section } from './prompts.ts'

/** What the plan says to read: in full while `maxTokens` lasts, and after that only what each file offers to others. */
export function showReads(graph: Graph, reads: readonly string[], maxTokens: number): string {
  let room = maxTokens
  const shown = [...new Set(reads)].filter((query) => !isTestCode(query)).slice(0, queriesPerLook).map((query) => {
    const answer = lookUp(graph, query, maxTokens)
    const cost = countTokens(answer)
    if (cost > room && room < maxTokens) return outlineOf(graph, query)
    room -= cost
    return answer
  })
  return section('For reference', ...shown)
}
