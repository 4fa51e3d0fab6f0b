import { z } from 'zod'
import type { TicketDraft } from '../draft.ts'
import type { Ignored } from './types.ts'

export const ignored = (why: string): Ignored => ({ kind: 'ignored', why })

/** Trackers send some ids as numbers and some as strings. */
export const idSchema = z.union([z.string().min(1), z.number()]).transform(String)

/** A tracker's ticket names no file of this machine, so it has no attachments. */
export function draftOf(id: string, title: string, body: string | null | undefined, url: string | undefined): TicketDraft {
  return { id, title, body: (body ?? '').replace(/\r\n?/g, '\n'), url, criteria: [], attachments: [] }
}
