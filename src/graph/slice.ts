import { locator } from '../syntax/lines.ts'
import { indexNodes } from '../syntax/nodes.ts'
import { excerpt, fitsIn, fitted, lineRange } from './excerpt.ts'
import { longFileTokens, shortFileTokens, surroundingTokens } from './limits.ts'
import { messagesIn } from './localise/locales.ts'
import { showableText } from './text.ts'
import type { Graph } from './types.ts'

const wordsIn = (text: string): string[] => text.match(/[\w$]+/g) ?? []

/** The lines of each named node; in a JSON file, of each dotted key, or of its section if the key is new. */
export function linesOfNodes(path: string, text: string, names: readonly string[]): number[][] {
  const locate = locator(text)
  if (path.endsWith('.json')) {
    const messages = messagesIn(text)
    const under = (name: string) => messages.filter(({ key }) => `${key}.`.startsWith(`${name}.`)).map(({ offset }) => locate(offset).line)
    return names.map((name) => (under(name).length > 0 ? under(name) : under(name.replace(/\.[^.]*$/, ''))))
  }
  const { select } = indexNodes(path, text)
  return names.map((name) => select(name).flatMap(({ start, end }) => lineRange(locate(start).line, locate(end).line)))
}

/** Imports, the places that use the named nodes, and the declarations that those nodes use. */
function linesNear(graph: Graph, path: string, text: string, names: readonly string[], focus: number[]): number[] {
  const lines = text.split('\n')
  const own = new Set(names.map((name) => wordsIn(name).at(-1)))
  const used = new Set(focus.flatMap((line) => wordsIn(lines[line - 1]!)))
  const needed = graph.symbolsIn(path).filter(({ name, start }) => used.has(name) && start > 0).map(({ name }) => name)
  const declarations = linesOfNodes(path, text, needed)
  return [
    ...(graph.factsOf(path)?.imports.map(({ line }) => line) ?? []),
    ...declarations.flatMap(([first]) => first ?? []),
    ...lines.flatMap((line, at) => (wordsIn(line).some((word) => own.has(word)) ? at + 1 : [])),
    ...declarations.toSorted((a, b) => a.length - b.length).flat(),
  ]
}

/** A file as its author needs it: whole if it is short or a named node is not in it, else those nodes in their surroundings. */
export function sliceFile(graph: Graph, path: string, nodes: readonly string[]): string {
  const text = showableText(graph.tree, path)
  if (text === undefined) return '(This file cannot be shown.)'
  if (fitsIn(text, shortFileTokens)) return text
  const found = linesOfNodes(path, text, nodes)
  const always = found.flat()
  const isData = path.endsWith('.json') && always.length > 0
  if (isData) return excerpt(text, shortFileTokens, { wanted: always })
  if (nodes.length === 0 || found.some((lines) => lines.length === 0)) return fitted(text, longFileTokens, { wanted: always })
  return excerpt(text, surroundingTokens, { always, wanted: linesNear(graph, path, text, nodes, always) })
}
