import { posix } from 'node:path'
import { isMigration, isTestCode } from '../../core/paths.ts'
import { isParseable } from '../../syntax/parse.ts'
import { dirOf, withoutExtension } from '../paths.ts'
import { showableText } from '../text.ts'
import type { Graph } from '../types.ts'
import { localeOf, mainLocaleFiles, readMessages } from './locales.ts'
import { type Counts, countTerms, stemsIn, termsOf } from './words.ts'

export type Kind = 'source' | 'style' | 'locale' | 'test' | 'prose' | 'data' | 'generated'

/** A file, as a search sees it. */
export interface Document {
  path: string
  kind: Kind
  /** Its content, then the messages behind the locale keys that it uses. */
  text: string
  /** The terms of its own name, of its folders, of what it declares, and of `text`. */
  name: Set<string>
  folders: Set<string>
  declared: Set<string>
  body: Counts
}

const lockfile = /(^|\/)([\w-]+[-.]lock(\.\w+)?|npm-shrinkwrap\.json)$/
const generated = /(^|\/)(CHANGELOG|LICEN[CS]E)[^/]*$|\.(min\.\w+|map|svg|snap|patch)$|(^|\/)(\.yarn|dist|vendor)\//

function kindOf(path: string, mainLocales: string[]): Kind {
  if (generated.test(path) || isMigration(path)) return 'generated'
  if (isTestCode(path)) return 'test'
  if (localeOf(path)) return mainLocales.includes(path) ? 'locale' : 'generated'
  if (isParseable(path) || /\.(py|prisma|html)$/.test(path)) return 'source'
  if (/\.(p?css|s[ac]ss|less|styl)$/.test(path)) return 'style'
  return /\.(mdx?|txt|rst)$/.test(path) ? 'prose' : 'data'
}

/** `index` and `[id]` say nothing, so the folder's name counts as the file's. */
function ownName(path: string): string {
  const stem = withoutExtension(posix.basename(path))
  return /^(index\b|\[)/.test(stem) && dirOf(path) ? `${ownName(dirOf(path))} ${stem.replace('index', '')}` : stem
}

function readDocuments(graph: Graph): Document[] {
  const { tree } = graph
  const messages = readMessages(tree)
  const mainLocales = mainLocaleFiles(tree.paths)
  return tree.paths.flatMap((path) => {
    const content = lockfile.test(path) ? undefined : showableText(tree, path)
    if (content === undefined) return []
    const kind = kindOf(path, mainLocales)
    const literals = kind === 'source' && messages.size > 0 ? (content.match(/(?<=['"`])[\w.:-]+(?=['"`])/g) ?? []) : []
    const text = kind === 'generated' ? '' : [content, ...new Set(literals.flatMap((key) => messages.get(key) ?? []))].join('\n')
    const symbols = kind === 'source' ? graph.symbolsIn(path) : []
    return {
      path,
      kind,
      text,
      name: new Set(termsOf(stemsIn(ownName(path)))),
      folders: new Set(termsOf(stemsIn(dirOf(path)))),
      declared: new Set(symbols.flatMap(({ name }) => termsOf(stemsIn(name)))),
      body: countTerms(text),
    }
  })
}

const documentsByGraph = new WeakMap<Graph, Document[]>()

export function documentsOf(graph: Graph): Document[] {
  if (!documentsByGraph.has(graph)) documentsByGraph.set(graph, readDocuments(graph))
  return documentsByGraph.get(graph)!
}
