import { isTestCode } from '../core/paths.ts'
import { excerpt, fitted, takeWithin } from './excerpt.ts'
import { readInstalled } from './installed.ts'
import { mentionedFiles } from './localise/frames.ts'
import { readQuery } from './localise/query.ts'
import { byMatch, rankFiles } from './localise/rank.ts'
import { isUnder } from './paths.ts'
import { signatureIn } from './skeleton.ts'
import { linesOfNodes } from './slice.ts'
import { definitionsOf, usersOf } from './symbol.ts'
import { quoteFile, showableText } from './text.ts'
import type { Graph } from './types.ts'

const maxAnswers = 4
const listTokens = 120
const tokensPerHit = 150

const textOf = (graph: Graph, path: string) => (isTestCode(path) ? undefined : showableText(graph.tree, path))

/** `path`, the end of one, `path:line`, or a path followed by a node's name. */
function showFile(graph: Graph, query: string, maxTokens: number): string | undefined {
  const [, written = '', detail] = graph.tree.paths.includes(query) ? [query, query] : (/^(\S+?\.\w+)(?:[:# ]+(\S+))?$/.exec(query) ?? [])
  const paths = graph.tree.paths.includes(written) ? [written] : mentionedFiles(graph.tree.paths, written).map(({ path }) => path)
  if (paths.length > 1) return `Several files fit ${query}: ${takeWithin(paths, listTokens).join(' ')}`
  const [path] = paths
  if (!path) return undefined
  const text = textOf(graph, path)
  if (text === undefined) return `${path} cannot be shown.`
  const wanted = detail && (/^\d/.test(detail) ? [Number.parseInt(detail)] : linesOfNodes(path, text, [detail]).flat())
  return quoteFile(path, fitted(text, maxTokens, { wanted: wanted || [] }))
}

function showFolder(graph: Graph, query: string, maxTokens: number): string | undefined {
  const paths = graph.tree.paths.filter((path) => isUnder(query.replace(/\/$/, ''), path))
  return query.includes('/') && paths.length > 0 ? `${paths.length} files:\n${takeWithin(paths, maxTokens / 3).join('\n')}` : undefined
}

function showSymbol(graph: Graph, name: string, maxTokens: number): string | undefined {
  const definitions = definitionsOf(graph, name).slice(0, maxAnswers)
  const answers = definitions.map((symbol) => {
    const text = textOf(graph, symbol.path) ?? ''
    const wanted = symbol.kind === 'component' ? [] : linesOfNodes(symbol.path, text, [symbol.name]).flat()
    const own = text.split('\n').slice((wanted[0] ?? 1) - 1, wanted.at(-1)).join('\n')
    const doc = /^\/\*\*.*?\*\/\n/s.exec(signatureIn(symbol.path, graph.tree.read(symbol.path)!, symbol.name))?.[0] ?? ''
    const users = [...new Set(usersOf(graph, symbol).map(({ from }) => from.path))]
    const listed = takeWithin(users, listTokens)
    const usedIn = users.length > 0 ? `\nUsed in: ${listed.join(' ')}${listed.length < users.length ? ` and ${users.length - listed.length} more` : ''}` : ''
    return quoteFile(symbol.path, fitted(doc + own, maxTokens / definitions.length)) + usedIn
  })
  return answers.join('\n') || undefined
}

function showInstalled({ components, installedDir }: Graph, name: string): string | undefined {
  const path = components.find((component) => component.name === name)?.installed
  const content = path && installedDir && readInstalled(installedDir, path)
  const surface = content && signatureIn(path, content)
  return surface ? `<${name}>\n${surface}` : undefined
}

function search(graph: Graph, words: string, maxTokens: number): string {
  const query = readQuery(graph, { title: words, body: '', criteria: [] })
  const { files, linesIn } = rankFiles(graph, { ...query, phrases: [...query.phrases, words.toLowerCase()] })
  const hits = byMatch(files).values().flatMap(({ path, kind }) => {
    const text = kind === 'generated' ? undefined : textOf(graph, path)
    const wanted = text === undefined ? [] : linesIn(path, text)
    return text && (wanted.length > 0 || query.routes.has(path)) ? [quoteFile(path, excerpt(text, tokensPerHit, { wanted }))] : []
  })
  const found = takeWithin(hits.take(maxAnswers), maxTokens)
  return found.length > 0 ? `Nearest to "${words}":\n${found.join('\n')}` : `Nothing matches "${words}".`
}

/** Answers a request for a file, a folder, a symbol or anything else in about `maxTokens`. Tests and secrets are never quoted. */
export function lookUp(graph: Graph, request: string, maxTokens: number): string {
  const query = request.trim().replace(/^\.\//, '')
  const name = query.replace(/^<|\s*\/?>$|\(\)$/g, '')
  return (
    showFile(graph, query, maxTokens) ??
    showFolder(graph, query, maxTokens) ??
    showSymbol(graph, name, maxTokens) ??
    showInstalled(graph, name) ??
    search(graph, query, maxTokens)
  )
}
