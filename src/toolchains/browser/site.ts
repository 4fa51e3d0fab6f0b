import type { APIResponse, Browser, BrowserContext } from 'playwright-core'
import type { Config } from '../../core/config.ts'
import { messageOf } from '../../core/errors.ts'
import type { AppServer } from './app-server.ts'
import { clip, finding } from './findings.ts'
import { loadTimeoutMs, maxExcerptChars } from './limits.ts'
import { serverFindings } from './server-findings.ts'
import type { BuiltApp, Finding, Upstream } from './types.ts'
import { witness } from './witness.ts'

/** One running copy of the app, and the browser that looks at it. */
export interface Site {
  app: BuiltApp
  config: Config
  upstreams: Upstream[]
  server: AppServer
  browser: Browser
  /** What the app's router turned out to be. It outlives the server. */
  router: { hash: boolean }
}

export async function resetCookies({ server, config }: Site, context: BrowserContext): Promise<void> {
  await context.clearCookies()
  await context.addCookies(Object.entries(config.cookies).map(([name, value]) => ({ name, value, url: server.origin })))
}

/** Cookies and storage of their own, logged out. */
export async function openContext(site: Site): Promise<BrowserContext> {
  const context = await site.browser.newContext({ serviceWorkers: 'block', reducedMotion: 'reduce', locale: 'en-US', viewport: { width: 1280, height: 800 } })
  await resetCookies(site, context)
  await context.addInitScript(witness)
  return context
}

/** A request with the context's cookies. Redirects are not followed, so that their status can be seen. */
export function send({ server, app }: Site, context: BrowserContext, method: string, path: string, body?: unknown): Promise<APIResponse> {
  const json = body === undefined ? undefined : { 'content-type': 'application/json' }
  return context.request.fetch(server.origin + app.basePath + path, {
    method,
    data: json && Buffer.from(JSON.stringify(body)),
    headers: { origin: server.origin, ...json },
    maxRedirects: 0,
    timeout: loadTimeoutMs,
  })
}

export const excerptOf = async (response: APIResponse): Promise<string> => clip((await response.text()).replace(/\s+/g, ' '), maxExcerptChars)

/** Fills the app's localStorage once for each tab, so that a scenario can see a logout. */
function store({ server }: Site, context: BrowserContext, items: Record<string, unknown>) {
  const texts = Object.entries(items).map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)] as const)
  return context.addInitScript(({ origin, entries, mark }) => {
    if (location.origin !== origin || sessionStorage.getItem(mark)) return
    sessionStorage.setItem(mark, 'done')
    for (const [key, text] of entries) localStorage.setItem(key, text)
  }, { origin: server.origin, entries: texts, mark: 'mergeproof-login' })
}

/** Returns why the user could not log in, if so. */
export async function logIn(site: Site, context: BrowserContext, user: string): Promise<Finding | undefined> {
  const login = site.config.users[user]!
  if ('storage' in login) return void (await store(site, context, login.storage))
  const { path, body } = login
  const problem = await send(site, context, 'POST', path, body).then(
    async (response) => (response.status() < 400 ? undefined : `answered ${response.status()}: ${await excerptOf(response)}`),
    (error: unknown) => `got no answer: ${messageOf(error).split('\n')[0]}`,
  )
  const [cause] = serverFindings(site).errors
  return problem ? finding('login', `${user} cannot log in. POST ${path} ${cause ? `threw: ${cause.message}` : problem}`, cause?.frames) : undefined
}
