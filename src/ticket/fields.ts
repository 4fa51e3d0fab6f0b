import { asData, type Data, isData } from './data.ts'
import type { TicketDraft } from './draft.ts'

/** Field names in order of preference, without case or separators. */
const names = {
  title: ['title', 'summary', 'subject', 'name', 'headline'],
  body: ['body', 'description', 'details', 'text', 'content', 'story', 'userstory'],
  criteria: ['acceptancecriteria', 'criteria', 'acceptance', 'ac', 'donewhen', 'definitionofdone', 'successcriteria', 'requirements', 'scenarios'],
  attachments: ['attachments', 'attachment', 'attach', 'openapi', 'swagger', 'designtokens', 'tokens'],
  id: ['key', 'identifier', 'number', 'iid', 'id'],
  url: ['htmlurl', 'weburl', 'url', 'link'],
}
const wrappers = ['issue', 'issues', 'ticket', 'data', 'fields', 'objectattributes']

const plain = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, '')

export const isTicketField = (key: string): boolean => [...names.title, ...names.body, ...names.criteria, ...wrappers].includes(plain(key))

/** Jira's rich text, the Atlassian Document Format, as Markdown. */
export function fromRichText({ type, text, content, attrs, marks }: Data): string {
  const parts = Array.isArray(content) ? content.map((child) => fromRichText(asData(child))) : []
  if (type === 'text') return Array.isArray(marks) && marks.some((mark) => asData(mark).type === 'code') ? `\`${text}\`` : String(text)
  if (type === 'hardBreak') return '\n'
  if (type === 'heading') return `## ${parts.join('')}`
  if (type === 'codeBlock') return `\`\`\`\n${parts.join('')}\n\`\`\``
  if (type === 'taskItem') return `[ ] ${parts.join('')}`
  if (String(type).endsWith('List')) return parts.map((part) => `- ${part.replaceAll('\n', '\n  ')}`).join('\n')
  return parts.length > 0 ? parts.join(type === 'paragraph' ? '' : '\n\n') : textOf(asData(attrs).text ?? asData(attrs).url)
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('\n')
  if (!isData(value)) return String(value ?? '')
  if (value.type === 'doc') return fromRichText(value)
  // YAML reads "- Admins: see every row" as a mapping, and a scenario is one too.
  return Object.entries(value).map(([key, part]) => `${key}${/^(given|when|then|and|but)$/i.test(key) ? '' : ':'} ${textOf(part)}`).join('\n')
}

function criteriaOf(value: unknown): string[] {
  if (!Array.isArray(value)) return [textOf(value)]
  return value.map((item) => {
    const { text, description, criterion, title } = asData(item)
    return textOf(text ?? description ?? criterion ?? title ?? item).replace(/\s+/g, ' ')
  })
}

function targetsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(targetsOf)
  if (!isData(value)) return typeof value === 'string' && value.trim() ? [value.trim()] : []
  // A tracker's own attachments are records with an address, and no path here.
  return Object.entries(value).flatMap(([key, part]) => (['path', 'file', ...names.attachments].includes(plain(key)) ? targetsOf(part) : []))
}

/** Lifts the fields out of `{ issue: … }`, Jira's `{ key, fields: … }` and the like. */
function unwrap(data: Data): Data {
  const inner = Object.entries(data).flatMap(([key, value]) => (wrappers.includes(plain(key)) ? [value].flat() : []))
  const hasTitle = Object.keys(data).some((key) => names.title.includes(plain(key)))
  return !hasTitle && inner.length === 1 && isData(inner[0]) ? { ...data, ...unwrap(inner[0]) } : data
}

export function fromFields(data: Data): TicketDraft {
  const fields = Object.entries(unwrap(data)).filter(([, value]) => value !== null && value !== '')
  const pick = (field: keyof typeof names) => names[field].flatMap((name) => fields.filter(([key]) => plain(key) === name))
  const first = (field: keyof typeof names) => textOf(pick(field)[0]?.[1]) || undefined
  const taken = new Set([...pick('title').slice(0, 1), ...pick('body'), ...pick('criteria'), ...pick('attachments')])

  // Other fields that hold sentences, such as steps to reproduce, are part of the ticket. One-word metadata is not.
  const isProse = (value: unknown) => typeof value === 'string' && /\p{L}\S*\s+\S+\s+\S/u.test(value.slice(0, 500))
  const extras = fields
    .filter((field) => !taken.has(field) && [field[1]].flat().some(isProse))
    .map(([key, value]) => `## ${key}\n\n${Array.isArray(value) ? value.map((item) => `- ${textOf(item)}`).join('\n') : textOf(value)}`)
  return {
    title: first('title'),
    body: [...pick('body').map(([, value]) => textOf(value)), ...extras].join('\n\n'),
    criteria: pick('criteria').flatMap(([, value]) => criteriaOf(value)),
    attachments: pick('attachments').flatMap(([, value]) => targetsOf(value)).map((target) => ({ target, declared: true })),
    id: first('id'),
    url: first('url'),
  }
}
