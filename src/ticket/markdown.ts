import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'

export type Span = [start: number, end: number]

/** Every node of a Markdown text, outermost first. */
export function markdownNodes(text: string): Nodes[] {
  const nodes: Nodes[] = []
  const pending: Nodes[] = [fromMarkdown(text)]
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node)
    if ('children' in node) pending.push(...node.children.toReversed())
  }
  return nodes
}

export const spanOf = ({ position }: Nodes): Span => [position?.start.offset ?? 0, position?.end.offset ?? 0]

/** Spans may overlap. */
export function replaceSpans(text: string, spans: Span[], replace: (part: string) => string): string {
  let result = ''
  let at = 0
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (end <= at) continue
    result += text.slice(at, start) + replace(text.slice(Math.max(at, start), end))
    at = end
  }
  return result + text.slice(at)
}

/** Blanks out `nodes`, keeping every offset and line. */
export const mask = (text: string, nodes: Nodes[]): string => replaceSpans(text, nodes.map(spanOf), (part) => part.replace(/[^\n]/g, ' '))
