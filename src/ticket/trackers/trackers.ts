import { z } from 'zod'
import { sha256 } from '../../core/hash.ts'
import { isData, isTooDeep } from '../data.ts'
import { github } from './github.ts'
import { gitlab } from './gitlab.ts'
import { jira } from './jira.ts'
import { linear } from './linear.ts'
import { sentry } from './sentry.ts'
import type { Delivery, Refusal, TicketRef, Tracker, TrackerEvent, TrackerName } from './types.ts'

export const trackers: Record<TrackerName, Tracker> = { github, gitlab, linear, jira, sentry }

/** Only hosts that the user configured are ever asked, so a ticket's URL cannot send a token elsewhere. */
export function findTicket(address: string): TicketRef | undefined {
  const url = URL.parse(address)
  for (const { name, recognise } of url ? Object.values(trackers) : []) {
    const key = recognise(url!)
    if (key) return { tracker: name, key }
  }
  return undefined
}

const malformed = (message: string): Refusal => ({ status: 400, code: 'malformed', message })

/** Checks the signature on the bytes as they came, and only then reads them. */
export function readDelivery(tracker: Tracker, delivery: Delivery, secret: string): TrackerEvent | Refusal {
  const { headers, body } = delivery
  const refusal = tracker.verify(delivery, secret)
  if (refusal) return refusal
  try {
    const payload: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body))
    if (!isData(payload) || isTooDeep(payload)) return malformed('The body is not a JSON object, or is nested too deep.')
    const deliveryId = tracker.deliveryHeaders.map((name) => headers[name]).find(Boolean)
    return tracker.checkPayload?.(payload) ?? { ...tracker.read(payload, headers), tracker: tracker.name, deliveryId, digest: sha256(body) }
  } catch (error) {
    if (error instanceof z.ZodError) return malformed(`The event lacks a valid ${error.issues[0]!.path.join('.') || 'subject'}.`)
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return malformed('The body is not JSON. Set the content type to application/json.')
    throw error
  }
}
