import { type Context, Hono } from 'hono'
import type { Backend } from '../service/backend.ts'
import type { ServiceConfig } from '../service/config.ts'
import { takeIn } from '../service/intake.ts'
import { jobs, openJobs } from '../service/jobs.ts'
import { storeTimeoutMs } from '../service/limits.ts'
import { log } from '../service/log.ts'
import { createMetrics } from '../service/metrics.ts'
import { readDelivery, trackers } from '../ticket/trackers/trackers.ts'
import { limitBody } from './body-limit.ts'
import { refuse, tokenHoldersOnly } from './guard.ts'

/** Many times the longest ticket, and room for a Sentry event with its breadcrumbs. */
const maxDeliveryBytes = 2_000_000

const secretVariable = (source: string): string => `MERGEPROOF_${source.toUpperCase()}_WEBHOOK_SECRET`

/** Commands wait out an outage of Redis, and a caller must not. Undefined if time ran out. */
function inTime<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), storeTimeoutMs)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

const unavailable = (c: Context) => refuse(c, 503, 'unavailable', 'The store does not answer. Try again later.')

/** `open` holds the routes that prove their callers in their own way. `guarded` goes behind the API's token. */
export function serviceRoutes(backend: Backend, config: ServiceConfig, token: string | undefined): { open: Hono; guarded: Hono } {
  const { store } = backend
  const metrics = createMetrics(store)
  const open = new Hono()
  open.get('/healthz', async (c) => ((await inTime(openJobs.find(store, 'any'))) ? c.json({ ok: true }) : unavailable(c)))
  open.get('/metrics', tokenHoldersOnly(token), async (c) => {
    const text = await inTime(metrics.text())
    return text ? c.text(text, 200, { 'content-type': metrics.contentType }) : unavailable(c)
  })

  for (const [source, tracker] of Object.entries(trackers)) {
    const secret = process.env[secretVariable(source)]
    if (!secret) {
      open.post(`/webhooks/${source}`, (c) => refuse(c, 404, 'source-off', `This source is off until ${secretVariable(source)} is set.`))
      continue
    }
    open.post(`/webhooks/${source}`, limitBody(maxDeliveryBytes), async (c) => {
      const observe = metrics.webhooks.startTimer({ source })
      const event = readDelivery(tracker, { headers: c.req.header(), body: new Uint8Array(await c.req.arrayBuffer()) }, secret)
      if ('code' in event) {
        observe({ result: event.code })
        log('warn', 'delivery-refused', { source, code: event.code })
        return refuse(c, event.status, event.code, event.message)
      }
      const receipt = await inTime(takeIn(backend, config, event))
      observe({ result: receipt?.status ?? 'unavailable' })
      log(receipt ? 'info' : 'error', 'delivery', { source, ticket: 'key' in event ? event.key : undefined, status: 'unavailable', ...receipt })
      // Linear takes anything but 200 for a failure.
      return receipt ? c.json({ ok: true, ...receipt }) : unavailable(c)
    })
  }

  const guarded = new Hono().get('/api/jobs/:id', async (c) => {
    const job = await jobs.get(store, c.req.param('id'))
    if (!job) return refuse(c, 404, 'no-such-job', 'There is no such job.')
    const { id, repository, source, outcome, isTaken, isWaitingForCap, reserved } = job
    const status = outcome?.status ?? (isWaitingForCap && !reserved ? 'capped' : isTaken ? 'running' : 'queued')
    return c.json({ id, status, repository: repository.name, source, note: outcome?.note })
  })
  return { open, guarded }
}
