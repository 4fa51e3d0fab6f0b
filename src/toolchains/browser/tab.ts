import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Page, Request, Route } from 'playwright-core'
import { leaksIn } from './leaks.ts'
import { crashGraceMs, devLoadTimeoutMs, loadTimeoutMs, openRequestMs, pollMs, quietMs } from './limits.ts'
import type { Site } from './site.ts'
import type { Finding, Upstream } from './types.ts'
import { findUpstream, withoutQuery } from './upstreams.ts'
import type { PageState } from './witness.ts'

export interface Traffic {
  /** The status of the last document. */
  status?: number
  /** Data requests and scripts of the app that failed, by `GET /path`. */
  failed: Map<string, number>
  unanswered: string[]
  leaks: Finding[]
}

export interface Tab {
  page: Page
  traffic: Traffic
  /** Undefined while the page is between documents, or too busy to answer. */
  state(): Promise<PageState | undefined>
  /** Waits until the app has hydrated and its requests have ended, or it is clear that it never will. */
  settle(): Promise<PageState | undefined>
}

const isData = (request: Request) => ['fetch', 'xhr'].includes(request.resourceType())

/** A page whose requests are watched. `intercepts` are stubs by path, on any host, and may grow later. */
export async function openTab(site: Site, context: BrowserContext, intercepts: Upstream[] = []): Promise<Tab> {
  const { origin } = site.server
  const timeoutMs = site.app.origin ? devLoadTimeoutMs : loadTimeoutMs
  const page = await context.newPage()
  page.setDefaultNavigationTimeout(timeoutMs)
  const traffic: Traffic = { failed: new Map(), unanswered: [], leaks: [] }
  const open = new Map<Request, number>()
  const stubbed = new WeakSet<Request>()
  let lastActive = 0

  function answer(route: Route, request: Request) {
    const [method, url] = [request.method(), request.url()]
    const own = url.startsWith(`${origin}/`)
    const { pathname, search } = new URL(url)
    const path = pathname + search
    const stubs = own && site.app.hasBackend ? [] : site.upstreams
    const stub = isData(request) && (findUpstream(intercepts, method, path) ?? findUpstream(stubs, method, url) ?? (own && findUpstream(stubs, method, path)))
    if (stub) {
      stubbed.add(request)
      return route.fulfill({ status: stub.status, json: stub.json, headers: { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' } })
    }
    // With no backend, the server would answer a call to an API with index.html.
    if (own && (site.app.hasBackend || !isData(request) || /\.\w+$/.test(withoutQuery(path)))) return route.continue()
    if (isData(request)) traffic.unanswered.push(`${method} ${withoutQuery(own ? path : url)}`)
    return route.abort('internetdisconnected')
  }

  async function inspect(request: Request) {
    const response = await request.response()
    if (!response || !request.url().startsWith(`${origin}/`) || stubbed.has(request)) return
    const name = `${request.method()} ${withoutQuery(request.url()).slice(origin.length + site.app.basePath.length)}`
    const isDocument = request.isNavigationRequest() && request.frame() === page.mainFrame()
    if (isDocument) traffic.status = response.status()
    else if (response.status() >= 400 && (isData(request) || ['script', 'stylesheet'].includes(request.resourceType()))) traffic.failed.set(name, response.status())
    if (isDocument || isData(request)) traffic.leaks.push(...leaksIn(await response.text(), name, site.app))
  }

  function end(request: Request) {
    open.delete(request)
    lastActive = Date.now()
  }
  // These reject when the page has moved on, and a redirect has no body.
  // Routing turns the browser's cache off, and a dev server's pages need that most.
  if (!site.app.origin || site.upstreams.length > 0) await page.route(() => true, (route, request) => answer(route, request).catch(() => {}))
  else page.on('requestfailed', (request) => isData(request) && !request.url().startsWith(`${origin}/`) && traffic.unanswered.push(`${request.method()} ${withoutQuery(request.url())}`))
  page.on('request', (request) => request.resourceType() === 'eventsource' || open.set(request, Date.now()))
  page.on('requestfinished', (request) => inspect(request).catch(() => {}).finally(() => end(request)))
  page.on('requestfailed', end)
  page.on('dialog', (dialog) => dialog.accept().catch(() => {}))

  function state() {
    const asked = page.evaluate(() => globalThis.__mergeproof?.state()).catch(() => undefined)
    return Promise.race([asked, sleep(loadTimeoutMs, undefined, { ref: false })])
  }

  async function settle() {
    lastActive = Date.now()
    let wasReady = false
    for (const deadline = Date.now() + timeoutMs; ; await sleep(pollMs)) {
      const asked = Date.now()
      const now = await state()
      // Mounting is activity too: on a busy machine it comes long after the last request, and its timers later still.
      if (now?.ready && !wasReady) lastActive = Date.now()
      wasReady = Boolean(now?.ready)
      const busy = [...open].some(([request, since]) => !isData(request) || Date.now() - since < openRequestMs)
      const quietFor = busy ? 0 : asked - lastActive
      // With no stamp on a quiet page, Vue is not there at all.
      const hopeless = now && (now.errors.length > 0 || now.fatal || !now.stamp)
      if ((now?.ready && quietFor >= quietMs) || (hopeless && quietFor >= crashGraceMs) || Date.now() > deadline) return now
    }
  }
  return { page, traffic, state, settle }
}
