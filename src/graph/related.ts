import { isTestCode } from '../core/paths.ts'
import { countTokens } from '../core/tokens.ts'
import { takeWithin } from './excerpt.ts'
import { readInstalled } from './installed.ts'
import { outlineTokens } from './limits.ts'
import { signatureIn } from './skeleton.ts'
import { definitionsOf } from './symbol.ts'
import { showableContent } from './text.ts'
import type { Edge, Graph } from './types.ts'

interface Signature {
  path?: string
  /** Where it is declared, and how it is reached. */
  heading: string
  text: string
}

/** How a file is used, where its path does not say so: a component's tag, a route's URL. */
export function headingOf(graph: Graph, path: string): string {
  const { components, apiRoutes } = graph.appOf(path)
  const tag = components.find((component) => component.path === path)?.name
  const route = apiRoutes.find((candidate) => candidate.path === path)
  return [path, tag && `<${tag}>`, route?.method, route?.pattern].filter(Boolean).join(' ')
}

function signatureOf(graph: Graph, { path, symbol }: Edge['to']): Signature | undefined {
  const content = graph.factsOf(path) && showableContent(graph.tree, path)
  const text = content && signatureIn(path, content, symbol)
  return text ? { path, heading: headingOf(graph, path), text } : undefined
}

/** What a file or a symbol offers to its users, without its bodies. */
export function outlineOf(graph: Graph, query: string): string {
  const file = query.replace(/(?<=\.\w+)[:# ].*/, '')
  const symbols = graph.tree.mode(file) && !isTestCode(file) ? graph.symbolsIn(file).filter(({ exported }) => exported) : definitionsOf(graph, query).slice(0, 1)
  const signatures = symbols.flatMap(({ path, name }) => signatureOf(graph, { path, symbol: name }) ?? [])
  const texts = takeWithin(new Set(signatures.map(({ text }) => text)), outlineTokens)
  return texts.length > 0 ? [`// ${signatures[0]!.heading}`, ...texts].join('\n') : ''
}

/** The props of the components that installed modules give to these files. */
function installedSignatures(graph: Graph, paths: readonly string[]): Signature[] {
  const tags = new Set(paths.flatMap((path) => graph.factsOf(path)?.tags.map(({ name }) => name) ?? []))
  return graph.components.flatMap(({ name, installed }) => {
    const content = installed?.endsWith('.vue') && tags.has(name) && graph.installedDir && readInstalled(graph.installedDir, installed)
    const text = installed && content && signatureIn(installed, content)
    return text ? { heading: `<${name}>`, text } : []
  })
}

/** What `paths` use, the most used first, then the types and constants that those signatures name. */
function usedBy(graph: Graph, paths: readonly string[]): Signature[] {
  const keyOf = ({ to }: Edge) => `${to.path}\0${to.symbol ?? 'default'}`
  const leadsOut = ({ to, kind }: Edge) => !paths.includes(to.path) && (to.symbol !== undefined || kind === 'fetches-route')
  const direct = Map.groupBy(paths.flatMap((path) => graph.edgesFrom(path)).filter(leadsOut), keyOf)
  const first = [...direct.values()].sort((a, b) => b.length - a.length).map(([edge]) => edge!.to)
  const further = first.flatMap((from) => {
    const words = new Set(signatureOf(graph, from)?.text.match(/[\w$]+/g))
    return graph.edgesFrom(from.path).filter((edge) => leadsOut(edge) && edge.kind !== 'calls' && words.has(edge.to.symbol ?? '') && !direct.has(keyOf(edge)))
  })
  const second = [...Map.groupBy(further, keyOf).values()].map(([edge]) => edge!.to)
  return [...first, ...second].filter(({ path }) => !isTestCode(path)).flatMap((target) => signatureOf(graph, target) ?? [])
}

interface Choice {
  maxTokens: number
  exclude?(path: string): boolean
  /** Symbols to show before any other. */
  named?: Edge['to'][]
}

/** The signatures within two hops of `paths`, nearest first, grouped by file. */
export function relatedSignatures(graph: Graph, paths: readonly string[], { maxTokens, exclude, named = [] }: Choice): string {
  const groups = new Map<string, Set<string>>()
  let room = maxTokens
  for (const { path, heading, text } of [...named.flatMap((target) => signatureOf(graph, target) ?? []), ...usedBy(graph, paths), ...installedSignatures(graph, paths)]) {
    const cost = countTokens(groups.has(heading) ? `${text}\n` : `// ${heading}\n${text}\n`)
    if ((path && exclude?.(path)) || cost > room || groups.get(heading)?.has(text)) continue
    room -= cost
    groups.set(heading, (groups.get(heading) ?? new Set<string>()).add(text))
  }
  return [...groups].flatMap(([heading, texts]) => [`// ${heading}`, ...texts]).join('\n')
}
