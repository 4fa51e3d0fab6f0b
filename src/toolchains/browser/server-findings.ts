import type { AppServer } from './app-server.ts'
import { finding, isNetworkError } from './findings.ts'
import { framesOf } from './frames.ts'
import type { BuiltApp, Finding } from './types.ts'
import { withoutQuery } from './upstreams.ts'

export interface ServerFindings {
  errors: Finding[]
  /** The status of each request that failed, by `GET /path`, the server's requests to itself included. */
  failed: Map<string, number>
  /** Requests whose failure is in `errors`, or is only the missing network. */
  explained: Set<string>
  unanswered: string[]
}

/** What went wrong in the server since the last call. */
export function serverFindings({ server, app }: { server: AppServer; app: BuiltApp }): ServerFindings {
  const found: ServerFindings = { errors: [], failed: new Map(), explained: new Set(), unanswered: [] }
  for (const event of server.takeEvents()) {
    if (event.kind === 'unanswered') {
      found.unanswered.push(event.request)
      continue
    }
    const request = event.request && withoutQuery(event.request)
    if (request?.endsWith('/__nuxt_error')) continue
    if (request) found.failed.set(request, event.status)
    if (event.kind === 'response' || event.status < 500) continue
    if (request) found.explained.add(request)
    if (isNetworkError(event.message)) continue
    const where = request ? `${request} answered ${event.status}` : 'The server threw outside a request'
    found.errors.push({ ...finding('server-error', `${where}: ${event.message}`, framesOf(event.stack, app)), fingerprint: event.message })
  }
  const crash = server.crash()
  if (crash) found.errors.push(crash)
  return found
}
