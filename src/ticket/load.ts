import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { UserError } from '../core/errors.ts'
import { readInput } from '../core/input.ts'
import type { Ticket } from '../core/ticket.ts'
import { readAttachments } from './attachments.ts'
import { readTicket } from './formats.ts'
import { maxTicketBytes } from './limits.ts'
import { normalise } from './normalise.ts'

/** "Fix the typo in README.md" and "/api/users returns 500" are sentences. "tickets/new page.md" is not. */
function looksLikePath(source: string): boolean {
  if (!/\s/.test(source)) return /[/\\]|\.\w+$/.test(source)
  if (source.includes('\n') || !/\.(md|markdown|txt|jsonc?|ya?ml)$/i.test(source)) return false
  return /^[^\s/\\]*[/\\]/.test(source) || (source.includes('/') && existsSync(dirname(source)))
}

/** A ticket from a file, from stdin (`-`), or from the words themselves. */
export async function loadTicket(source: string): Promise<Ticket> {
  if (/^https?:\/\/\S+$/i.test(source.trim())) {
    throw new UserError('ticket-url', 'A ticket cannot be read from a URL. Save its text to a file, or pipe it in and pass "-".')
  }
  const isInput = source === '-' || existsSync(source) || looksLikePath(source)
  const draft = isInput ? readTicket(await readInput(source, maxTicketBytes), source === '-' ? 'The input' : source) : readTicket(source, 'The ticket')
  const ticket = normalise(draft)
  return { ...ticket, attachments: await readAttachments(ticket, draft.attachments, isInput ? dirname(source) : '.') }
}

/** A ticket from someone who may not name this machine's files. */
export async function ticketFromWords(words: string): Promise<Ticket> {
  return { ...normalise(readTicket(words, 'The ticket')), attachments: [] }
}
