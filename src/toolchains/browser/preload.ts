/** Loaded into the app's server before its own code. It stubs remote APIs and writes down what goes wrong. */
import { appendFileSync, readFileSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { serverLogFile, upstreamsFile } from './places.ts'
import { resolveOnce } from './resolve-once.ts'
import { stubRequests } from './stub-requests.ts'
import type { Upstream } from './types.ts'

export type ServerEvent =
  | { kind: 'unanswered'; request: string }
  /** `request` is absent for an error outside any request. */
  | { kind: 'error'; request?: string; status: number; message: string; stack: string }
  | { kind: 'response'; request: string; status: number }

interface NitroEvent {
  method: string
  path: string
  node: { req: { headers: Record<string, string | undefined> }; res: { statusCode: number } }
}
type NitroError = Error & { statusCode?: number; unhandled?: boolean }
interface Nitro {
  hooks: {
    hook(name: 'error', listener: (error: NitroError, context: { event?: NitroEvent }) => void): void
    hook(name: 'afterResponse', listener: (event: NitroEvent) => void): void
  }
}

// Written at once, so that the driver has the event by the time it has the response.
const log = (event: ServerEvent) => appendFileSync(serverLogFile, `${JSON.stringify(event)}\n`)

const isAsset = ({ node }: NitroEvent) => /^(image|font|audio|video|manifest)$/.test(node.req.headers['sec-fetch-dest'] ?? '')

function causesOf(error: NitroError): Error[] {
  const chain: Error[] = []
  for (let cause: unknown = error; cause instanceof Error && !chain.includes(cause); cause = cause.cause) chain.push(cause)
  return chain
}

function watchNitro({ hooks }: Nitro): void {
  hooks.hook('error', (error, { event }) => {
    if (event && isAsset(event)) return
    const causes = causesOf(error)
    const messages = [...new Set(causes.map(({ message }) => message).filter(Boolean))]
    log({
      kind: 'error',
      request: event && `${event.method} ${event.path}`,
      status: error.statusCode ?? 500,
      message: messages.join(': ') || String(error),
      stack: causes.reverse().map(({ stack }) => stack).join('\n'),
    })
  })
  hooks.hook('afterResponse', (event) => {
    // The server is killed after each scenario, and so would never leave its cache to the next.
    flushCompileCache()
    const status = event.node.res.statusCode
    if (status >= 400 && !isAsset(event)) log({ kind: 'response', request: `${event.method} ${event.path}`, status })
  })
}

resolveOnce()
Error.stackTraceLimit = 30
Object.assign(globalThis, { __mergeproofWatchNitro: watchNitro })
stubRequests(JSON.parse(readFileSync(upstreamsFile, 'utf8')) as Upstream[], (request) => log({ kind: 'unanswered', request }))
