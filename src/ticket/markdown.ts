import MarkdownIt from 'markdown-it'

export type Span = [start: number, end: number]

interface Markdown {
  /** `type` is markdown-it's: `fence`, `code_block`, `html_block`, `inline`, `reference_definition` and so on. */
  blocks: { type: string; span: Span }[]
  /** Where links and images point. */
  links: string[]
}

const parser = new MarkdownIt('commonmark').disable('strip_references')

/** An address as `links` spells it. */
export const encodeLink = (address: string): string => parser.normalizeLink(address)

/** `text` has `\n` line ends. */
export function parseMarkdown(text: string): Markdown {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]
  const tokens = parser.parse(text, {})
  return {
    blocks: tokens.flatMap(({ type, map }) => (map ? { type, span: [starts[map[0]]!, starts[map[1]] ?? text.length] } : [])),
    links: tokens.flatMap(({ children }) => children ?? []).flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
  }
}

export const spansOf = ({ blocks }: Markdown, ...types: string[]): Span[] => blocks.filter(({ type }) => types.includes(type)).map(({ span }) => span)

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

/** Blanks out `spans`, keeping every offset and line. */
export const mask = (text: string, spans: Span[]): string => replaceSpans(text, spans, (part) => part.replace(/[^\n]/g, ' '))
