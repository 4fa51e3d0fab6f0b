import { type Context, Hono } from 'hono'
import { z } from 'zod'
import { UserError } from '../core/errors.ts'
import { findRun } from '../pipeline/history.ts'
import { Journal } from '../pipeline/journal.ts'
import { attachmentsOf, reportOf } from '../pipeline/report.ts'
import { statsOf, type Tally } from '../pipeline/stats.ts'
import type { RunControl } from '../service/control.ts'
import { refuse } from './guard.ts'
import { filterSchema, History, narrow, pageOf, reposOf } from './history.ts'
import { dashboardPage } from './page.ts'

const maxHintLength = 10_000

export interface Stats {
  categories: Tally[]
  repos: string[]
}

const privately = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'cross-origin-resource-policy': 'same-origin', 'referrer-policy': 'same-origin' }

function parse<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input)
  if (error) throw new UserError('usage', z.prettifyError(error))
  return data
}

const bodyOf = (c: Context): Promise<unknown> =>
  c.req.json().catch((error: unknown) => Promise.reject(error instanceof SyntaxError ? new UserError('usage', 'The body is not JSON.') : error))

/** The page, which holds no data, and the API that it calls. They belong behind the guards of `createApp`. */
export function dashboard(control: RunControl): Hono {
  const { store } = control
  const history = new History(store)
  const app = new Hono()

  async function runOf(c: Context) {
    const run = await findRun(store, c.req.param('id')!)
    history.note(run)
    return run
  }

  /** Answers with the run as it stands afterwards. */
  const acting = (act: (id: string) => Promise<void>) => async (c: Context) => {
    await act((await runOf(c)).id)
    return c.json(await runOf(c))
  }

  app.use((c, next) => {
    for (const [name, value] of Object.entries(privately)) c.header(name, value)
    return next()
  })

  app.get('/', async (c) => {
    const { html, policy } = await dashboardPage()
    return c.html(html, 200, { 'content-security-policy': `${policy}; frame-ancestors 'none'`, 'cross-origin-opener-policy': 'same-origin' })
  })

  app.get('/api/repositories', (c) => c.json(control.repositories))
  app.get('/api/history', async (c) => c.json(pageOf(await history.all(), parse(filterSchema, c.req.query()))))
  app.get('/api/stats', async (c) => {
    const runs = await history.all()
    return c.json({ categories: statsOf(narrow(runs, parse(filterSchema, c.req.query()))), repos: reposOf(runs) } satisfies Stats)
  })

  app.get('/api/runs/:id', async (c) => {
    const run = await runOf(c)
    const journal = await Journal.open(store, run.id)
    const etag = `"${journal.head}-${run.status}-${run.ms}"`
    c.header('etag', etag)
    return c.req.header('if-none-match')?.endsWith(etag) ? c.body(null, 304) : c.json(await reportOf(journal, run))
  })
  app.get('/api/runs/:id/attachment', async (c) => {
    const wanted = c.req.query('name')
    const [found] = Object.values(await attachmentsOf(await Journal.open(store, (await runOf(c)).id), (name) => name === wanted))
    return found === undefined ? refuse(c, 404, 'not-found', 'The run has no such attachment.') : c.json(found)
  })

  app.post('/api/runs', async (c) => c.json(await control.start(parse(z.strictObject({ repository: z.string(), ticket: z.string() }), await bodyOf(c))), 202))
  app.post('/api/runs/:id/cancel', acting((id) => control.cancel(id)))
  app.post('/api/runs/:id/resume', acting((id) => control.resume(id)))
  app.post('/api/runs/:id/retry', async (c) => {
    const { hint } = parse(z.strictObject({ hint: z.string().max(maxHintLength) }), await bodyOf(c))
    return c.json(await control.retry((await runOf(c)).id, hint), 202)
  })
  return app
}
