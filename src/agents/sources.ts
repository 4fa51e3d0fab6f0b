import { isSecretFile, isTestCode } from '../core/paths.ts'
import type { Plan } from '../core/plan.ts'
import { relatedSignatures } from '../graph/related.ts'
import { sliceFile } from '../graph/slice.ts'
import type { Graph } from '../graph/types.ts'
import { readTokens, signatureTokens } from './limits.ts'
import { quoteFile, section } from './prompts.ts'
import { showReads } from './reads.ts'

export const isShowable = (graph: Graph, path: string): boolean => graph.tree.mode(path) !== undefined && !isSecretFile(path) && !isTestCode(path)

/** Those of `files` that exist, cut down to their named nodes. */
export function showFiles(graph: Graph, files: readonly { path: string; nodes?: string[] }[]): string {
  return files
    .filter(({ path }) => isShowable(graph, path))
    .map(({ path, nodes = [] }) => quoteFile(path, sliceFile(graph, path, nodes)))
    .join('\n')
}

/** A contract file that is long is cut down to what the plan added. Those who only call the server need none of its files. */
export function showContract(graph: Graph, { contract }: Plan, { server = true } = {}): string {
  const files = contract.filter(({ path }) => server || graph.sideOf(path) !== 'server')
  return section('Contract (locked)', showFiles(graph, files.map(({ path, exports }) => ({ path, nodes: exports }))))
}

/** What the plan says to read, on this author's side of the app, and the signatures that `paths` use. */
export function showBackground(graph: Graph, plan: Plan, paths: string[]): string[] {
  const shown = new Set([...paths, ...plan.contract.map(({ path }) => path)])
  const sides = new Set(['shared', ...paths.map((path) => graph.sideOf(path))])
  const reads = plan.reads.filter((query) => {
    const path = graph.tree.mode(query) ? query : graph.symbolsNamed(query)[0]?.path
    return path && !shown.has(path) && sides.has(graph.sideOf(path))
  })
  const exclude = (path: string) => shown.has(path) || reads.includes(path) || isTestCode(path)
  return [
    showReads(graph, reads, readTokens),
    section('Signatures', relatedSignatures(graph, paths.filter((path) => graph.tree.mode(path)), { maxTokens: signatureTokens, exclude })),
  ]
}
