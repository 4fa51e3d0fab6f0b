import { UserError } from '../core/errors.ts'
import { isData, parseData } from './data.ts'
import type { TicketDraft } from './draft.ts'
import { fromFields, isTicketField } from './fields.ts'

const fromProse = (body: string): TicketDraft => ({ body, criteria: [], attachments: [] })

function fromData(text: string, format: 'json' | 'yaml', name: string): TicketDraft {
  const { value, fault } = parseData(text, format)
  if (fault) throw new UserError('bad-ticket', `${name} ${fault}.`)
  const [ticket = '', ...others] = [value ?? []].flat()
  const several = isData(ticket) && Array.isArray(ticket.issues) ? ticket.issues.length : others.length + 1
  if (several > 1) throw new UserError('bad-ticket', `${name} holds a list of ${several}. Give one ticket at a time.`)
  return isData(ticket) ? fromFields(ticket) : fromProse(String(ticket))
}

function fromMarkdown(text: string, name: string): TicketDraft {
  // A text can also open with a rule. Front matter goes straight on to a key or a comment.
  const [frontMatter] = /^\s*---[ \t]*\n(?=(?:#.*\n|\n)*["']?[\w -]+["']?:)[^]*?\n(?=(?:---|\.\.\.)[ \t]*(?:\n|$))/.exec(text) ?? []
  if (!frontMatter) return fromProse(text)
  const draft = fromData(frontMatter, 'yaml', `The front matter of ${name}`)
  return { ...draft, body: `${text.slice(frontMatter.length + 3)}\n\n${draft.body}` }
}

/** Text such as "Title: Fix it" is YAML too. It is taken as such only if every key is spelled as in data. */
function isYamlTicket(text: string): boolean {
  if (!/^\s*(#.*\n\s*)*(---\s+)?[a-z]\w*:/.test(text.slice(0, 1000))) return false
  const { value } = parseData(text, 'yaml')
  return isData(value) && Object.keys(value).some(isTicketField)
}

/** Reads a ticket in the format that its file name says, or else that its content shows. */
export function readTicket(source: string, name: string): TicketDraft {
  const text = source.replace(/\r\n?/g, '\n')
  if (/\.(md|markdown|txt)$/i.test(name)) return fromMarkdown(text, name)
  if (/\.ya?ml$/i.test(name)) return fromData(text, 'yaml', name)
  if (/\.jsonc?$/i.test(name) || /^\s*(\[\s*)?\{\s*["}]/.test(text)) return fromData(text, 'json', name)
  return isYamlTicket(text) ? fromData(text, 'yaml', name) : fromMarkdown(text, name)
}
