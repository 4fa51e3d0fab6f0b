import { UserError } from '../core/errors.ts'
import type { Ticket } from '../core/ticket.ts'
import { findCriteria, listedCriteria } from './criteria.ts'
import type { TicketDraft } from './draft.ts'
import { visibleText } from './hidden.ts'
import { maxTextLength, maxTitleLength } from './limits.ts'
import { isSectionName, labelLevel, outline } from './outline.ts'

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

const saysSomething = (text: string): boolean => /[\p{L}\p{N}]/u.test(text.replace(/\[x\]|^\s*\d+[.)]|_No response_/gi, ''))

function shorten(title: string): string {
  return title.length <= maxTitleLength ? title : `${title.slice(0, maxTitleLength).replace(/\s\S*$|.$/u, '')}…`
}

/** The title is the first top heading, or else the first line that says something. It leaves the body if it opened it. */
function splitTitle(text: string): { title: string; body: string } {
  const lines = outline(text)
  const candidates = lines.map(({ text: line, heading }) => {
    if (!heading) return line.replace(/^\s*([-*+•]\s+)?(\[[ xX]\]\s+)?/, '')
    if (heading.level !== labelLevel) return isSectionName(heading.name) ? '' : heading.rest.replace(/^title:/i, '')
    return isSectionName(heading.name) ? heading.rest : line.replace(/^\*\*|\*\*$/g, '')
  })
  const top = lines.findIndex(({ heading }, index) => heading?.level === 1 && saysSomething(candidates[index]!))
  const first = candidates.findIndex(saysSomething)
  // A `#` far down a plain text is more likely a shell comment than its title.
  const at = top !== -1 && top - first <= 4 ? top : first
  const title = oneLine(candidates[at] ?? '')
  const rest = text.split('\n').slice(1).join('\n')
  const standsAlone = at === 0 && title.length <= maxTitleLength && (lines[0]?.heading ?? !/^\p{Ll}/u.test(rest))
  return { title, body: standsAlone ? rest.replace(/^([=-]{3,}(\n|$))?\n*/, '') : text }
}

export function normalise(draft: TicketDraft): Omit<Ticket, 'attachments'> {
  const length = [draft.title, draft.body, ...draft.criteria].join('').length
  if (length > maxTextLength) {
    throw new UserError('too-large', `The ticket has ${length} characters, and the limit is ${maxTextLength}. Shorten its logs, or split it.`)
  }
  const text = visibleText(draft.body)
  const given = oneLine(visibleText(draft.title?.trim() ?? ''))
  const listed = draft.criteria.flatMap((criterion) => {
    const lines = outline(visibleText(criterion))
    return listedCriteria(lines.length === 1 ? [{ text: lines[0]!.text }] : lines)
  })
  const criteria = [...new Set([...listed, ...findCriteria(outline(text))].map(oneLine))]
  const { title, body } = saysSomething(given)
    ? { title: given, body: given.length > maxTitleLength ? `${given}\n\n${text}`.trim() : text }
    : splitTitle(text)
  const headline = title || criteria[0]
  if (!headline) {
    throw new UserError('empty-ticket', 'The ticket is empty: it has no visible title, description or acceptance criteria. Say what should change.')
  }
  const [id, url] = [draft.id, draft.url].map((value) => oneLine(visibleText(value?.slice(0, 500) ?? '')))
  return { title: shorten(headline), body, criteria, ...(id && { id }), ...(url && /^https?:\/\/\S+$/.test(url) && { url }) }
}
