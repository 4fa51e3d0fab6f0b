import { ref, watchEffect } from 'vue'
import { printable } from '../../src/cli/terminal.ts'
import type { SavedRun } from '../../src/server/page.ts'
import { replaceRoute, route } from './route.ts'
import { remembered } from './storage.ts'

export class ApiError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.code = code
  }
}

/** Characters that could hide or reorder text are written out, as in the terminal. */
const parse = (json: string): unknown => JSON.parse(json, (_, value: unknown) => (typeof value === 'string' ? printable(value) : value))

const embedded = document.querySelector('#saved-run')?.textContent
/** Set in a file that `show --html` wrote. */
export const saved = embedded ? (parse(embedded) as SavedRun) : undefined

/** It travels in a header and never in a cookie, so no other page's request carries it. */
export const token = remembered('token')
/** The server's words when it last refused the token. */
export const refusal = ref('')

export function signIn(given: string): void {
  token.value = given.trim()
  refusal.value = ''
}

watchEffect(() => {
  const given = /^token=(.+)$/.exec(route.value.path)?.[1]
  if (!given) return
  signIn(given)
  replaceRoute('#/')
})

interface Options {
  /** Makes it a POST. */
  body?: object
  etag?: string
  signal?: AbortSignal
}

/** `data` is absent if `etag` still holds. */
export async function exchange<Data>(path: string, { body, etag, signal }: Options): Promise<{ data?: Data; etag?: string }> {
  const headers = { 'authorization': `Bearer ${token.value}`, 'content-type': 'application/json', ...(etag && { 'if-none-match': etag }) }
  const unreachable = () => Promise.reject(new ApiError('unreachable', 'The server does not answer. Is Mergeproof still running?'))
  const response = await fetch(`api/${path}`, { headers, signal, ...(body && { method: 'POST', body: JSON.stringify(body) }) }).catch(unreachable)
  if (response.status === 304) return { etag }
  if (!response.headers.get('content-type')?.includes('json')) throw new ApiError('unreachable', `The server answered with status ${response.status}.`)
  const answer = parse(await response.text().catch(unreachable))
  if (response.ok) return { data: answer as Data, etag: response.headers.get('etag') ?? undefined }
  const { code, message } = (answer as { error: { code: string; message: string } }).error
  if (response.status === 401) refusal.value = message
  throw new ApiError(code, message)
}

export const request = async <Data>(path: string, body?: object): Promise<Data> => (await exchange<Data>(path, { body })).data!

export const attachment = async (runId: string, name: string): Promise<string> =>
  saved ? (saved.attachments[name] ?? '') : request<string>(`runs/${runId}/attachment?name=${encodeURIComponent(name)}`)
