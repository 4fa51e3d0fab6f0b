import { locator } from '../syntax/lines.ts'
import { indexNodes, type Range } from '../syntax/nodes.ts'
import { Refusal } from './errors.ts'
import { excerpt, nearestLine } from './excerpt.ts'
import { indentOf, isBlank, reindent } from './indent.ts'
import { maxListed } from './limits.ts'
import { findMatches, lineStart, removeLines, withoutBlankEdges } from './match.ts'
import type { Block } from './reply.ts'
import type { Splice } from './text-file.ts'

const commentOpening = /^(\/\/|\/\*(?!.*\*\/.)|<!--(?=.*-->$)(?!.*-->.))/

const list = (items: (string | number)[]): string => items.slice(0, maxListed).join(', ') + (items.length > maxListed ? ' and more' : '')

function resolveNode(path: string, text: string, name: string): Range {
  const { all, select, nameOf } = indexNodes(path, text)
  const found = select(name)
  if (found.length === 1) return found[0]!
  if (found.length > 1) {
    const locate = locator(text)
    const choices = found.slice(0, maxListed + 1).map((node) => `${nameOf(node)} (line ${locate(node.start).line})`)
    throw new Refusal('ambiguous-node', `"${name}" names ${found.length} nodes. Use one of ${list(choices)}.`)
  }
  const isElement = (candidate: string) => candidate.startsWith('template:')
  const names = [...new Set(all.map((node) => node.name))].filter((candidate) => isElement(candidate) === isElement(name))
  const outerFirst = isElement(name) ? names : names.toSorted((a, b) => a.split('.').length - b.split('.').length)
  throw new Refusal('node-not-found', `There is no node "${name}". ${names.length > 0 ? `The file has ${list(outerFirst)}.` : 'Use a SEARCH without NODE.'}`)
}

/** Where the comment on the lines just above `start` begins, or `start` if there is none. */
function commentStart(text: string, start: number): number {
  let [found, inBlock] = [start, false]
  for (let end = lineStart(text, start) - 1; end > 0; end = lineStart(text, end) - 1) {
    const line = text.slice(lineStart(text, end), end).trimStart()
    if (commentOpening.test(line)) [found, inBlock] = [end - line.length, false]
    else if (line.startsWith('*') && (inBlock || line.endsWith('*/'))) inBlock = true
    else break
  }
  return found
}

function replaceNode(text: string, { start, end }: Range, replace: string[]): Splice {
  const lines = withoutBlankEdges(replace)
  const hasComma = text[end] === ','
  if (lines.length === 0) return removeLines(text, { start, end: end + Number(hasComma) })
  const indent = indentOf(text.slice(lineStart(text, start), start))
  const indented = (reindent([lines[0]!], [`${indent}x`], lines, text) ?? lines).join('\n').trim()
  // A node's comment and a member's comma lie outside it, and a replacement may or may not repeat them.
  const bringsComment = commentOpening.test(lines[0]!.trim()) && lineStart(text, start) + indent.length === start
  return { start: bringsComment ? commentStart(text, start) : start, end, text: hasComma ? indented.replace(/,$/, '') : indented }
}

/** Where a block applies in a file that exists, and what it puts there. */
export function placeBlock(text: string, { path, node, search, replace, line }: Block): Splice {
  const scope = node === undefined ? { start: 0, end: text.length - 1 } : resolveNode(path, text, node)
  if (search.every(isBlank)) return replaceNode(text, scope, replace)

  // Lines are quoted whole, so a scope takes in its indentation and its comma.
  const before = lineStart(text, scope.start)
  const from = isBlank(text.slice(before, scope.start)) ? before : scope.start
  const region = text.slice(from, scope.end + Number(text[scope.end] === ','))
  const matches = findMatches(region, search, replace).map((match) => ({ ...match, start: from + match.start, end: from + match.end }))
  if (matches.length === 1) return replace.length > 0 ? matches[0]! : removeLines(text, matches[0]!)

  const locate = locator(text)
  const subject = `The SEARCH at line ${line} of the edits`
  if (matches.length > 1) {
    const lines = list(matches.map(({ start }) => locate(start).line))
    throw new Refusal('ambiguous-match', `${subject} matches at lines ${lines}. Quote more lines, or put a NODE line before the block.`)
  }
  const nearest = locate(from).line - 1 + nearestLine(region, search)
  throw new Refusal('no-match', `${subject} is not in ${node ?? 'the file'}. Copy its lines exactly.${excerpt(path, text, nearest, 'The nearest are')}`)
}
