import { createHmac } from 'node:crypto'
import { isSameSecret } from '../../core/hash.ts'
import type { Delivery, Refusal } from './types.ts'

export const unsigned = (header: string): Refusal => ({ status: 401, code: 'unsigned', message: `The request has no ${header} header. Give the webhook a secret.` })

export const badSignature: Refusal = { status: 401, code: 'bad-signature', message: 'The signature does not match. Check that both sides have the same secret.' }

/** For a header that holds the body's HMAC-SHA256 in hex. */
export function checkHmac({ headers, body }: Delivery, secret: string, header: string, prefix = ''): Refusal | undefined {
  const given = headers[header.toLowerCase()]
  if (!given) return unsigned(header)
  return isSameSecret(given, prefix + createHmac('sha256', secret).update(body).digest('hex')) ? undefined : badSignature
}

export function checkAge(sentAtMs: number, toleranceSeconds: number): Refusal | undefined {
  if (Math.abs(Date.now() - sentAtMs) <= toleranceSeconds * 1000) return undefined
  return { status: 401, code: 'stale', message: `The request's timestamp is missing, or more than ${toleranceSeconds} s from this server's clock.` }
}
