import { isTestCode } from '../core/paths.ts'
import { readText } from '../core/tree.ts'
import { fitted } from './excerpt.ts'
import { componentName } from './facts/template.ts'
import { impactOf } from './impact.ts'
import { shortFileTokens } from './limits.ts'
import { plainText } from './text.ts'
import type { Edge, Graph, SymbolNode } from './types.ts'

export interface SymbolReport extends Pick<SymbolNode, 'name' | 'kind' | 'path' | 'line'> {
  /** Its source, folded if it is long. */
  definition: string
  /** Every place that calls, renders, extends or names it: one for each symbol that does. */
  callers: { path: string; line: number; symbol?: string; kind: Edge['kind'] }[]
  /** What a change to its file can affect. `everything` is true when that reaches further than edges show. */
  blastRadius: { tests: string[]; pages: string[]; everything: boolean }
}

/** The declarations that a name can mean, outside tests: exported ones, or else any. A component answers to its tag too. */
export function definitionsOf(graph: Graph, name: string): SymbolNode[] {
  const provided = [
    ...graph.components.filter((component) => component.name === componentName(name)),
    ...graph.autoImports.filter((entry) => entry.name === name && entry.exported === 'default'),
  ].flatMap(({ path }) => (path ? graph.symbolsIn(path).filter((symbol) => symbol.name === graph.factsOf(path)?.exports.get('default')?.name) : []))
  const all = [...new Set([...graph.symbolsNamed(name), ...provided])].filter(({ path }) => !isTestCode(path))
  return all.some(({ exported }) => exported) ? all.filter(({ exported }) => exported) : all
}

export function usersOf(graph: Graph, { path, name }: SymbolNode): Edge[] {
  return graph.edgesTo(path).filter(({ to }) => to.symbol === name)
}

/** For each declaration of a name: its source, its callers and its blast radius. */
export function describeSymbol(graph: Graph, wanted: string): SymbolReport[] {
  return definitionsOf(graph, wanted).map((symbol) => {
    const { name, kind, path, line, start, end } = symbol
    const { tests, pages, everything } = impactOf(graph, graph, [path])
    return {
      name,
      kind,
      path,
      line,
      definition: fitted(plainText(readText(graph.tree, path)!.slice(start, end)), shortFileTokens),
      callers: usersOf(graph, symbol).map((edge) => ({ ...edge.from, line: edge.line, kind: edge.kind })),
      blastRadius: { tests, pages: pages.map(({ pattern }) => pattern), everything },
    }
  })
}
