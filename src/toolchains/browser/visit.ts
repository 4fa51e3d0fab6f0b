import type { BrowserContext } from 'playwright-core'
import { messageOf } from '../../core/errors.ts'
import { clip, finding, identityOf, isNetworkError, withoutNumbering } from './findings.ts'
import { framesOf } from './frames.ts'
import { leaksIn } from './leaks.ts'
import { maxFindingsPerPage, maxLinksPerPage } from './limits.ts'
import { mismatchFinding } from './mismatches.ts'
import { serverFindings } from './server-findings.ts'
import { excerptOf, send, type Site } from './site.ts'
import type { Tab } from './tab.ts'
import type { Finding, Visit } from './types.ts'
import { withoutQuery } from './upstreams.ts'
import type { PageError, PageState } from './witness.ts'

/** A URL as the app's router would write it, or undefined if it is outside the app. */
export function appPath({ server, app, router }: Site, href: string): string | undefined {
  const url = URL.parse(href)
  if (url?.origin !== server.origin || !url.pathname.startsWith(app.basePath)) return undefined
  return router.hash ? url.hash.slice(1) || '/' : (url.pathname.slice(app.basePath.length) || '/') + url.search
}

/** With hash routing, `/#/orders` as the address bar shows it is the route `/orders`. */
export const routePath = ({ router }: Site, url: string): string => (router.hash ? url.replace(/^\/#(?=\/)/, '') : url)

export function pageFindings({ app }: Site, state?: PageState): Finding[] {
  const toFinding = ({ message, stack, file }: PageError) => ({ ...finding('client-error', message, framesOf(stack, app), file), fingerprint: withoutNumbering(clip(message)) })
  return [...(state?.errors ?? []).filter(({ message }) => !isNetworkError(message)).map(toFinding), ...(state?.mismatches ?? []).map(mismatchFinding)]
}

async function load(site: Site, tab: Tab, url: string): Promise<PageState | undefined> {
  const { server, app, router } = site
  // A change of hash alone would not load the page again.
  if (tab.page.url() !== 'about:blank') await tab.page.goto('about:blank')
  await tab.page.goto(server.origin + app.basePath + (router.hash ? `/#${routePath(site, url)}` : url), { waitUntil: 'commit' })
  const state = await tab.settle()
  if (router.hash || !state?.route?.hash) return state
  router.hash = true
  if (url === '/' || routePath(site, url) !== url) return state
  // That was the home page, whatever the path said.
  Object.assign(tab.traffic, { failed: new Map(), unanswered: [], leaks: [] })
  return load(site, tab, url)
}

/** Runs in the page. A locator would do, but first loads a large script into each document. */
function readPage(): { hrefs: string[]; text?: string } {
  const linksIn = (root: ParentNode): string[] =>
    [...root.querySelectorAll('*')].flatMap((element) => [...(element.matches('a[href]') ? [String((element as HTMLAnchorElement).href)] : []), ...(element.shadowRoot ? linksIn(element.shadowRoot) : [])])
  return { hrefs: linksIn(document), text: document.body?.innerText }
}

/** Loads a page and reports all that went wrong on the way, in the server and in the browser. */
export async function visit(site: Site, tab: Tab, url: string, user: string | null): Promise<Visit> {
  const { page, traffic } = tab
  Object.assign(traffic, { status: undefined, failed: new Map(), unanswered: [], leaks: [] })
  let trouble: string | undefined
  const state = await load(site, tab, url).catch((error: unknown) => void (trouble = messageOf(error).split('\n')[0]))
  if (state?.ready && state.stamp !== site.app.stamp) throw new Error(`${url} was served by another build than the one under test.`)

  const server = serverFindings(site)
  const unanswered = [...new Set([...server.unanswered, ...traffic.unanswered])]
  // The browser's own error page, after a redirect to another site, has no status.
  const finalUrl = state?.route?.matched ? state.route.path : (appPath(site, page.url()) ?? (trouble ? url : page.url()))
  const left = !finalUrl.startsWith('/') || Boolean(trouble?.includes('ERR_INTERNET_DISCONNECTED'))
  const status = state?.fatal?.status ?? traffic.status ?? 0
  const isStatic = state && !state.stamp && state.errors.length === 0 && (await page.locator('script[src]').count()) === 0
  const healthy = status >= 200 && status < 400 && Boolean(state?.ready || isStatic)

  const findings = [...server.errors, ...pageFindings(site, state), ...traffic.leaks]
  const documents = [url, finalUrl].map((path) => `GET ${withoutQuery(path)}`)
  for (const [request, code] of new Map([...server.failed, ...traffic.failed])) {
    const refused = !user && (code === 401 || code === 403)
    if (!refused && !server.explained.has(request) && !documents.includes(request)) findings.push(finding('failed-request', `${request} answered ${code}.`))
  }
  const offline = isNetworkError(state?.fatal?.message ?? '') || (unanswered.length > 0 && (status >= 500 || status < 400))
  const explained = findings.some(({ code }) => code === 'server-error' || code === 'client-error')
  if (!healthy && !left && !offline && !explained) {
    const { message = '', stack = '' } = state?.fatal ?? {}
    const what = status >= 400 ? `The page answers ${status}${message && `: ${message}`}` : `The page does not load: ${trouble ?? 'the app never finishes mounting'}.`
    findings.push(finding('status', what, framesOf(stack, site.app)))
  }

  const { hrefs = [], text } = (healthy && (await page.evaluate(readPage).catch(() => undefined))) || {}
  const links = [...new Set(hrefs.flatMap((href) => appPath(site, href) ?? []))].slice(0, maxLinksPerPage)
  const distinct = new Map(findings.map((each) => [identityOf(each), each]))
  const found = [...distinct.values()].slice(0, maxFindingsPerPage)
  return { url, user, finalUrl: left ? 'another site' : finalUrl, status, healthy, findings: found, mounted: state?.mounted ?? {}, links, text, unanswered }
}

/** Calls an API route with no input. A refusal (4xx) is a fair answer to that, and a server error is not. */
export async function probe(site: Site, context: BrowserContext, url: string, user: string | null): Promise<Visit> {
  const response = await send(site, context, 'GET', url).catch(() => undefined)
  const status = response?.status() ?? 0
  const { errors, explained, failed, unanswered } = serverFindings(site)
  const body = (await response?.text()) ?? ''
  const findings = [...errors, ...leaksIn(body, `GET ${url}`, site.app)]
  if (response && status >= 500 && !explained.has(`GET ${url}`)) findings.push(finding('status', `GET ${url} answered ${status}: ${await excerptOf(response)}`))
  const isSoundOnServer = status === 200 && body.includes('data-ssr="true"') && findings.length + failed.size + unanswered.length === 0
  return { url, user, finalUrl: url, status, isSoundOnServer, healthy: status >= 200 && status < 400, findings, mounted: {}, links: [], unanswered }
}
