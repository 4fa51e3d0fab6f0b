import { isSecretFile, isTestCode } from '../core/paths.ts'
import type { Plan } from '../core/plan.ts'
import { houseRules } from '../graph/house-rules.ts'
import { relatedSignatures } from '../graph/related.ts'
import { sliceFile } from '../graph/slice.ts'
import type { Edge, Graph } from '../graph/types.ts'
import { readTokens, secondSideTokens, signatureTokens } from './limits.ts'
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

/** Seed data is for the test author. */
const isSeed = (path: string) => /(^|\/)seeds?[./]/.test(path)

/** The app's own auto-imports and components that the plan or the house rules name. A new file has no edges to find them by. */
function namedBy(graph: Graph, { names, targets, criteria, edgeCases }: Plan): Edge['to'][] {
  const text = [...targets.flatMap(({ purpose, mustCall, ssr }) => [purpose, ...mustCall, ...ssr]), ...names, ...criteria.map((each) => each.text), ...edgeCases, houseRules(graph.tree, graph.project.root)]
  // A plain word such as "roles" is seldom meant as a name.
  const words = new Set(text.join(' ').match(/\b\w*[a-z][A-Z]\w*/g))
  const provided = [...graph.autoImports, ...graph.components.map((component) => ({ ...component, exported: 'default' }))]
  return [...words].flatMap((word) => provided.flatMap(({ name, path, exported }) => (name === word && path ? { path, symbol: exported ?? name } : [])))
}

/** What the plan says to read, on this author's side of the app, and the signatures that `paths` use or will need. */
export function showBackground(graph: Graph, plan: Plan, paths: string[]): string[] {
  const shown = new Set([...paths, ...plan.contract.map(({ path }) => path)])
  const sides = new Set(['shared', ...paths.map((path) => graph.sideOf(path))])
  const reads = plan.reads.filter((query) => {
    const path = graph.tree.mode(query) ? query : graph.symbolsNamed(query)[0]?.path
    return path && !shown.has(path) && !isSeed(path) && sides.has(graph.sideOf(path))
  })
  const exclude = (path: string) => shown.has(path) || reads.includes(path) || isTestCode(path)
  const named = namedBy(graph, plan).filter(({ path }) => sides.has(graph.sideOf(path)))
  const extra = sides.has('server') && sides.has('app') ? secondSideTokens : 0
  return [
    showReads(graph, reads, readTokens + extra),
    section('Signatures', relatedSignatures(graph, paths.filter((path) => graph.tree.mode(path)), { maxTokens: signatureTokens + extra, exclude, named })),
  ]
}
