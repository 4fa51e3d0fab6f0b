import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { UserError } from '../core/errors.ts'
import { readInput } from '../core/input.ts'
import type { Ticket } from '../core/ticket.ts'
import { readAttachments } from './attachments.ts'
import type { TicketDraft } from './draft.ts'
import { readTicket } from './formats.ts'
import { maxTicketBytes } from './limits.ts'
import { normalise } from './normalise.ts'

/** "Fix the typo in README.md" and "/api/users returns 500" are sentences. "tickets/new page.md" is not. */
function looksLikePath(source: string): boolean {
  if (!/\s/.test(source)) return /[/\\]|\.\w+$/.test(source)
  if (source.includes('\n') || !/\.(md|markdown|txt|jsonc?|ya?ml)$/i.test(source)) return false
  return /^[^\s/\\]*[/\\]/.test(source) || (source.includes('/') && existsSync(dirname(source)))
}

const isUrl = (source: string): boolean => /^https?:\/\/\S+$/i.test(source.trim())

export const ticketFromDraft = (draft: TicketDraft): Ticket => ({ ...normalise(draft), attachments: [] })

async function ticketFromUrl(url: string): Promise<Ticket> {
  const { findTicket, trackers } = await import('./trackers/trackers.ts')
  const found = findTicket(url.trim())
  if (found) return ticketFromDraft(await trackers[found.tracker].fetch(found.key))
  const hint = 'For a host of your own, set GITHUB_SERVER_URL, GITLAB_URL, JIRA_URL or SENTRY_URL. Or save its text to a file.'
  throw new UserError('ticket-url', `This URL is not an issue on GitHub, GitLab, Linear, Jira or Sentry. ${hint}`)
}

/** A ticket from a tracker's URL, from a file, from stdin (`-`), or from the words themselves. */
export async function loadTicket(source: string): Promise<Ticket> {
  if (isUrl(source)) return ticketFromUrl(source)
  const isInput = source === '-' || existsSync(source) || looksLikePath(source)
  const draft = isInput ? readTicket(await readInput(source, maxTicketBytes), source === '-' ? 'The input' : source) : readTicket(source, 'The ticket')
  const ticket = normalise(draft)
  return { ...ticket, attachments: await readAttachments(ticket, draft.attachments, isInput ? dirname(source) : '.') }
}

/** A ticket from someone who may not name this machine's files. */
export async function ticketFromWords(words: string): Promise<Ticket> {
  return isUrl(words) ? ticketFromUrl(words) : ticketFromDraft(readTicket(words, 'The ticket'))
}
