import { sha256 } from '../../core/hash.ts'
import { isTestCode } from '../../core/paths.ts'
import { type FileTree, readText } from '../../core/tree.ts'
import { matchRoute } from '../../graph/routes.ts'
import type { Graph, Impact } from '../../graph/types.ts'
import { parseFile } from '../../syntax/parse.ts'
import type { Driver, Visit } from '../../toolchains/browser/types.ts'
import { withoutQuery } from '../../toolchains/browser/upstreams.ts'
import type { GateInput } from '../gate.ts'
import { maxPages, maxScoutedPages, maxScreenshots } from './limits.ts'
import { UrlBook } from './urls.ts'

export type Page = Impact['pages'][number]

/** One affected route. It has no visit if no URL for it is known. */
export interface Stop {
  page: Page
  visit?: Visit
  reached: boolean
}

export interface Tour {
  stops: Stop[]
  /** Affected routes past the cap. */
  skipped: Page[]
  /** How many affected routes the quick pass left to the server alone, having seen their changed components mount elsewhere. */
  spared: number
  /** Every page that was loaded, whether for a stop or on the way to one. */
  visits: Visit[]
  probes: Visit[]
}

/** True if the app came up on the route that was asked for, or that its page names as a `redirect`. A locale in front of the path leaves it the same route. */
export function isReached({ pages, factsOf }: Graph, { url, finalUrl, healthy }: Visit): boolean {
  const redirect = factsOf(matchRoute(pages, withoutQuery(url))?.path ?? '')?.page.redirect
  const [asked, got] = [redirect ?? url, finalUrl].map((path) => withoutQuery(path).replace(/\/$/, '')) as [string, string]
  const page = matchRoute(pages, asked)
  return healthy && finalUrl.startsWith('/') && (asked === got || got.replace(/^\/[a-z]{2}(-[A-Z]{2})?(?=\/|$)/, '') === asked || (page !== undefined && page === matchRoute(pages, got)))
}

/** A component counts only with the hash of this very source. */
export const hasMounted = ({ mounted }: Pick<Visit, 'mounted'>, path: string, content: Buffer): boolean => mounted[path] === sha256(content)

/** The affected routes, one for each pattern, with those that can mount a changed component first. */
function routesToLoad(pages: Page[]): Page[] {
  const merged = [...Map.groupBy(pages, ({ pattern }) => pattern).values()].map((same) => ({ ...same[0]!, components: [...new Set(same.flatMap(({ components }) => components))] }))
  const users = (path: string) => merged.filter(({ components }) => components.includes(path)).length
  const need = ({ components }: Page) => components.reduce((sum, path) => sum + 1 / users(path), 0)
  return merged.toSorted((a, b) => need(b) - need(a) || Number(a.pattern.includes(':')) - Number(b.pattern.includes(':')))
}

/** True if the file is a component whose scripts are as they were. Its template runs on the server too, and scripts may not. */
function keepsItsScripts(before: FileTree, after: FileTree, path: string): boolean {
  const scriptsIn = (tree: FileTree) => tree.mode(path) && JSON.stringify(parseFile(path, readText(tree, path)!).scripts.map(({ text }) => text))
  return path.endsWith('.vue') && scriptsIn(before) === scriptsIn(after)
}

export async function tour(driver: Driver, { base, candidate, request, impact }: Pick<GateInput, 'base' | 'candidate' | 'request'> & { impact(): Promise<Pick<Impact, 'pages'> & Partial<Impact & { inert: string[] }>> }): Promise<Tour> {
  const graph = await candidate.graph()
  const { config } = candidate.project
  const [first = null, ...others] = Object.keys(config.users)
  const asked = (request.routes ?? []).filter((url) => matchRoute(graph.pages, url) && !/[:[]/.test(withoutQuery(url)))
  const book = new UrlBook(graph.pages, [...config.urls, ...asked])
  const seen = new Map<string, Visit>()

  /** A page may be for guests only, or for one role, so a refusal is tried again as someone else. */
  async function load(url: string, wanted: boolean): Promise<Visit> {
    if (seen.has(url)) return seen.get(url)!
    const screenshot = wanted && request.evidenceDir !== undefined && [...seen.values()].filter((visit) => visit.screenshot).length < maxScreenshots
    let visit = await driver.visit({ url, user: first, screenshot })
    const isRefusal = wanted && first !== null && !isReached(graph, visit) && visit.status < 500 && visit.findings.every(({ code }) => code === 'status' || code === 'failed-request')
    for (const user of isRefusal ? [null, ...others] : []) {
      const again = await driver.visit({ url, user, screenshot })
      if (!isReached(graph, again)) continue
      visit = again
      break
    }
    book.learn([...(visit.healthy ? [visit.finalUrl] : []), ...visit.links])
    seen.set(url, visit)
    return visit
  }

  let scouted = 0
  async function findUrl(page: Page): Promise<string | undefined> {
    while (!book.urlFor(page) && scouted < maxScoutedPages) {
      const likeness = (url: string) => withoutQuery(url).split('/').filter((part) => page.pattern.split('/').includes(part)).length
      const next = ['/', ...book.urls].filter((url) => !seen.has(url)).toSorted((a, b) => likeness(b) - likeness(a))[0]
      if (!next) break
      scouted++
      await load(next, false)
    }
    return book.urlFor(page)
  }

  const { pages, everything, inert = [] } = await impact()
  const changed = candidate.changes.map(({ path }) => path).filter((path) => !isTestCode(path) && !inert.includes(path))
  const canSpare = request.level === 'quick' && !everything && changed.every((path) => keepsItsScripts(base.tree, candidate.tree, path))
  const affected = routesToLoad([...pages, ...asked.map((url) => ({ ...matchRoute(graph.pages, url)!, components: [] }))])
  const stops: Stop[] = []
  const isShown = (path: string) => stops.some(({ visit, reached }) => reached && hasMounted(visit!, path, candidate.tree.read(path)!))
  const addsNothing = ({ pattern, components }: Page) => components.length > 0 && components.every(isShown) && !asked.some((url) => matchRoute(graph.pages, url)?.pattern === pattern)
  const chosen = affected.slice(0, maxPages[request.level])
  for (const page of chosen) {
    const url = await findUrl(page)
    if (url !== undefined && canSpare && addsNothing(page) && !seen.has(url) && (await driver.probe({ url, user: first })).isSoundOnServer) continue
    const visit = url === undefined ? undefined : await load(url, true)
    stops.push({ page, visit, reached: visit !== undefined && isReached(graph, visit) })
  }
  if (seen.size === 0) await load('/', false)

  const probes: Visit[] = []
  for (const route of graph.apiRoutes) {
    const url = (route.method ?? 'GET') === 'GET' && candidate.changes.some(({ path }) => path === route.path) && book.urlFor(route)
    if (url) probes.push(await driver.probe({ url, user: first }))
  }
  return { stops, skipped: affected.slice(chosen.length), spared: chosen.length - stops.length, visits: [...seen.values()], probes }
}
