import { posix } from 'node:path'
import { countTokens } from '../core/tokens.ts'
import type { Ranked } from './localise/rank.ts'
import { dirOf } from './paths.ts'
import type { Graph } from './types.ts'

/** The best-ranked files are listed with their exports. */
const detailedFiles = 30
const namesPerFile = 8

function entryOf(graph: Graph, path: string, detailed: boolean): string {
  const name = posix.basename(path)
  const tag = graph.appOf(path).components.find((component) => component.path === path)?.name
  if (tag) return name.startsWith(`${tag}.`) || !detailed ? name : `${name}<${tag}>`
  const symbols = detailed ? graph.symbolsIn(path).filter((symbol) => symbol.exported && symbol.kind !== 'component' && symbol.name !== 'default' && !name.startsWith(`${symbol.name}.`)) : []
  const names = [...new Set(symbols.map((symbol) => symbol.name))]
  return names.length > 0 ? `${name}(${names.slice(0, namesPerFile).join(' ')}${names.length > namesPerFile ? ' …' : ''})` : name
}

/** As many of the ranked files as fit, a folder on each line. Those in `shown` need no list of exports. */
export function repositoryMap(graph: Graph, ranked: readonly Ranked[], maxTokens: number, shown: ReadonlySet<string>): { text: string; paths: string[] } {
  const folders = new Map<string, string[]>()
  const paths: string[] = []
  let room = maxTokens
  for (const { path } of ranked) {
    const folder = `${dirOf(path) || '.'}/`
    const entry = entryOf(graph, path, paths.length < detailedFiles && !shown.has(path))
    if ((room -= countTokens(folders.has(folder) ? ` ${entry}` : `${folder} ${entry}\n`)) < 0) break
    folders.set(folder, [...(folders.get(folder) ?? []), entry])
    paths.push(path)
  }
  const lines = [...folders].map(([folder, entries]) => `${folder} ${entries.join(' ')}`).sort()
  const left = ranked.length - paths.length
  return { text: [...lines, ...(left > 0 ? [`and ${left} more files`] : [])].join('\n'), paths }
}
