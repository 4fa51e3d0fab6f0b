import { APICallError } from '@ai-sdk/provider'
import { messageOf } from '../core/errors.ts'
import { redact } from '../core/redact.ts'
import { maxCauseLength } from './limits.ts'
import { Failure } from './source.ts'

/** Narrow on purpose: Google's per-minute limit also speaks of quota and billing. */
const emptyQuota = /insufficient_quota|credit balance|spend(?:ing)?[ _](?:limit|cap)|PerDay/i
const neverConnected = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/

function neverSent(error: unknown): boolean {
  return error instanceof Error && (('code' in error && neverConnected.test(String(error.code))) || neverSent(error.cause))
}

function askedWaitMs(headers: Record<string, string> = {}): number | undefined {
  const after = headers['retry-after'] ?? ''
  const wait = [Number.parseFloat(headers['retry-after-ms'] ?? ''), Number.parseFloat(after) * 1000, Date.parse(after) - Date.now()].find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, wait)
}

/** What went wrong with a request, whether it can have cost anything, and whether to try again. */
export function failureOf(error: unknown, model: string, keyVariable: string): Failure {
  const cause = redact(messageOf(error)).slice(0, maxCauseLength)
  const { statusCode: status = 0, responseBody = '', responseHeaders } = APICallError.isInstance(error) ? error : {}
  if (neverSent(error)) return new Failure(`${model} cannot be reached. Check the network and --base-url. ${cause}`, { refused: true, retry: true })
  if (status < 400) return new Failure(`${model} sent no usable response: ${cause}`, { refused: false, retry: true })

  const answered = `${model} answered ${status}: ${cause}`
  const final = (advice: string) => new Failure(`${advice} ${answered}`, { refused: true, retry: false })
  if (status === 402 || emptyQuota.test(responseBody)) return final('The quota or credit is used up.')
  if (status === 401 || status === 403) return final(`The key was refused. Check ${keyVariable}.`)
  if (status === 404) return final('The model is unknown there. Check --model and --base-url.')
  return new Failure(answered, { refused: true, retry: status >= 500 || [408, 409, 429].includes(status), waitMs: askedWaitMs(responseHeaders) })
}
