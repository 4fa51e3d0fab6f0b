import { mask, parseMarkdown, spansOf } from './markdown.ts'

export interface Line {
  text: string
  /** Set on a heading. A label such as `**Notes**` or `Notes:` ranks below every real heading. */
  heading?: { level: number; name: string; rest: string }
}

export const labelLevel = 7
export const criteriaHeading =
  /^(?:(?:acceptance|success|completion) (?:criteria|criterion|tests?)|acceptance|criteria|a\/?cs?|done when|definition of done|dod|requirements)(?: \(.*\))?$/
const otherHeading =
  /^(?:title|description|summary|overview|context|background|problem|goal|details|notes?|user story|steps(?: to reproduce)?|(?:expected|actual)(?: behaviou?r| results?)?|out of scope|non-goals|checklist|describe the \w+)$/

export const isSectionName = (name: string): boolean => criteriaHeading.test(name) || otherHeading.test(name)

const nameOf = (text: string): string => text.toLowerCase().replaceAll('_', ' ').replace(/\s+/g, ' ').replace(/^\P{L}+|[^\p{L})]{1,20}$/gu, '')

function headingOf(text: string, next = ''): Line['heading'] {
  const [, hashes, digit, title] = /^\s*(?:(#{1,6})(?:\s|(?=\p{Lu}))|h([1-6])\.\s)(.*)/u.exec(text) ?? []
  if (title !== undefined) return { level: hashes?.length ?? Number(digit), name: nameOf(title), rest: title.replace(/\s#+$/, '').trim() }
  if (!/\p{L}/u.test(text) || /^\s*([-*+•]|\d+[.)])\s/.test(text)) return undefined
  if (/^(={3,}|-{3,})$/.test(next)) return { level: next.startsWith('=') ? 1 : 2, name: nameOf(text), rest: text.trim() }
  const [, label = text, rest = ''] = /^([^:]*):[*_]*(.*)/.exec(text) ?? []
  const isLabel = isSectionName(nameOf(label)) || /^\*\*[^*]+\*\*:?$/.test(text) || /^\S+( \S+){0,2}:$/.test(text)
  return isLabel ? { level: labelLevel, name: nameOf(label), rest: rest.trim() } : undefined
}

/** A text's lines, with fenced code other than Gherkin blanked out. Plain text and Jira's markup have headings too. */
export function outline(text: string): Line[] {
  const fences = /```|~~~/.test(text) ? spansOf(parseMarkdown(text), 'fence') : []
  const code = fences.filter((span) => !/^[ \t]*(Given|Scenario)\b/m.test(text.slice(...span)))
  const lines = mask(text, code).split('\n')
  return lines.map((line, index) => ({ text: /^\s*(```|~~~|[-=*_]{3,}$)/.test(line) ? '' : line.trimEnd(), heading: headingOf(line, lines[index + 1]) }))
}
