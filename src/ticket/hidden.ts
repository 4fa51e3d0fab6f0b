import { encodeLink, mask, parseMarkdown, replaceSpans, type Span, spansOf } from './markdown.ts'

const invisible = /[\p{Default_Ignorable_Code_Point}\p{Cc}\uFFF9-\uFFFB]/u
/** Emoji and some scripts are spelled with joiners and selectors. One at a time, in its place, hides nothing. */
const spelling =
  /[\t\n]|(?<=\p{Emoji})\uFE0F|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})|(?<=[\u0600-\u0DFF])[\u200C\u200D](?=[\u0600-\u0DFF])/u
const character = new RegExp(`(${spelling.source})|${invisible.source}`, 'gu')

const tag = /<(\/?)([a-z][\w-]*)(?=[\s/>])((?:"[^"]*"|'[^']*'|[^<>"'])*)>/gi
const hidingStyle = /display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|color\s*:\s*transparent|(font-size|opacity)\s*:\s*0(\.0*)?(?![\d.])/i
const neverShown = new Set(['script', 'style', 'template', 'noscript'])
const withoutContent = new Set(['img', 'input', 'br', 'hr', 'source', 'meta', 'link', 'embed'])
const commentEnds: Record<string, string> = { '<!--': '-->', '<?': '?>', '<![CDATA[': ']]>' }

function hides(attributes: string): boolean {
  return hidingStyle.test(attributes) || /\shidden(?![\w-])/i.test(attributes.replace(/"[^"]*"|'[^']*'/g, ''))
}

function comments(text: string, isHtml: (offset: number) => boolean): Span[] {
  const spans: Span[] = []
  const unclosed = new Set<string>()
  for (const { 0: opening, index } of text.matchAll(/<!--|<\?|<!\[CDATA\[/g)) {
    if (index < (spans.at(-1)?.[1] ?? 0)) continue
    const closing = commentEnds[opening]!
    const end = unclosed.has(opening) ? -1 : text.indexOf(closing, index + 2)
    if (end !== -1) spans.push([index, end + closing.length])
    else if (isHtml(index)) spans.push([index, text.length])
    else unclosed.add(opening)
  }
  return spans
}

function hiddenElements(text: string): Span[] {
  const spans: Span[] = []
  const open = new Map<string, { start: number; hidden: boolean }[]>()
  for (const { 0: whole, 1: slash, 2: spelled = '', 3: attributes = '', index } of text.matchAll(tag)) {
    const name = spelled.toLowerCase()
    const stack = open.get(name) ?? open.set(name, []).get(name)!
    const isVoid = withoutContent.has(name)
    if (!slash) stack.push({ start: index, hidden: hides(attributes) })
    const element = slash || isVoid ? stack.pop() : undefined
    if (element && (element.hidden || neverShown.has(name))) spans.push([element.start, index + whole.length])
  }
  // An unclosed `<script setup>` is a mention of one. An unclosed `<div hidden>` hides all that follows.
  const unclosed = [...open.values()].flat().filter(({ hidden }) => hidden)
  return [...spans, ...unclosed.map(({ start }): Span => [start, text.length])]
}

/** The code spans in a paragraph. An escape, tag or comment that starts earlier takes its backticks with it. */
function codeSpans(text: string, [start, end]: Span): Span[] {
  const inline = new RegExp(`(?<ticks>\`+)(?!\`)(?<code>[^]*?[^\`]\\k<ticks>(?!\`))?|\\\\.|<!--[^]*?(?:-->|$)|<\\?[^]*?(?:\\?>|$)|${tag.source}`, 'gi')
  return [...text.slice(start, end).matchAll(inline)].flatMap(({ 0: whole, index, groups }): Span[] =>
    groups?.code ? [[start + index, start + index + whole.length]] : [],
  )
}

function withoutHiddenMarkup(text: string): string {
  if (!/<|\]:/.test(text)) return text
  const markdown = parseMarkdown(text)
  const prose = mask(text, [...spansOf(markdown, 'fence', 'code_block'), ...spansOf(markdown, 'inline').flatMap((span) => codeSpans(text, span))])
  const html = spansOf(markdown, 'html_block')
  const commented = comments(prose, (offset) => html.some(([start, end]) => start <= offset && offset < end))

  // `[//]: # (text)` is Markdown's own comment. A definition stays only if a link uses its address.
  const links = new Set(markdown.links)
  const addressAt = (span: Span) => encodeLink(/\]:\s*<?([^\s>]*)/.exec(text.slice(...span))?.[1] ?? '')
  const definitions = spansOf(markdown, 'reference_definition').filter((span) => !links.has(addressAt(span)))
  return replaceSpans(text, [...commented, ...hiddenElements(mask(prose, commented)), ...definitions], () => '')
}

export const withoutInvisible = (text: string): string => text.replace(character, '$1')

/** What a person who approves the rendered ticket can see: a model must not be steered by anything else. */
export function visibleText(text: string): string {
  // Markup goes first: dropping a character could make a code fence, and shelter a comment, where the reader saw none.
  const shown = withoutInvisible(withoutHiddenMarkup(text.replace(/\r\n?|[\u2028\u2029]/g, '\n')))
  return shown.replaceAll('\u00A0', ' ').normalize().split('\n').map((line) => line.trimEnd()).join('\n').replace(/^\n+/, '').trimEnd()
}
