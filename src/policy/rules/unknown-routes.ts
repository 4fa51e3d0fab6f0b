import { isTestCode } from '../../core/paths.ts'
import { matchRoute } from '../../graph/routes.ts'
import { field, fieldsOf, listOf, textOf } from '../../graph/static-config.ts'
import type { FetchCall, Graph, Route } from '../../graph/types.ts'
import { introduced, withBystanders } from '../introduced.ts'
import { suggest } from '../names.ts'
import { filesMentioning } from '../packages.ts'
import { nuxtConfigsOf } from '../places.ts'
import type { Rule } from '../types.ts'

type Request = FetchCall & { url: string }

const fetchers = /^(\$fetch(\.raw)?|use(Lazy|Request)?Fetch|fetch)$/

const describe = ({ method, pattern }: Route): string => [method, pattern].filter(Boolean).join(' ')
const areaOf = (url: string): string => url.split('/').slice(0, 3).join('/')

/** URL prefixes that the config hands to a proxy or a handler of its own. */
function configuredPrefixes(graph: Graph, path: string): string[] {
  return nuxtConfigsOf(graph, path).flatMap((config) => {
    const rules = [field(config, 'routeRules'), field(config, 'nitro', 'routeRules')].flatMap(fieldsOf)
    const forwarded = rules.filter(([, rule]) => fieldsOf(rule).some(([key]) => key === 'proxy' || key === 'redirect'))
    const proxies = [field(config, 'nitro', 'devProxy'), field(config, 'vite', 'server', 'proxy')].flatMap(fieldsOf)
    const handlers = [field(config, 'serverHandlers'), field(config, 'nitro', 'handlers')].flatMap(listOf).flatMap((handler) => textOf(field(handler, 'route')) ?? [])
    return [...[...forwarded, ...proxies].map(([pattern]) => pattern), ...handlers].map((pattern) => pattern.replace(/\/?[*:].*/, ''))
  })
}

function unanswered(graph: Graph, path: string): Request[] {
  const facts = graph.factsOf(path)
  if (!facts || isTestCode(path)) return []
  const { apiRoutes } = graph.appOf(path)
  // A `$fetch` that the file makes for itself may have another base URL.
  const isOwn = (callee: string) => facts.free.some(({ name }) => name === callee.split('.')[0]) || facts.imports.some(({ specifier }) => specifier === '#imports')
  return facts.fetches.filter((call): call is Request => {
    const { callee, url, method } = call
    if (!url?.startsWith('/api/') || !fetchers.test(callee) || !isOwn(callee) || matchRoute(apiRoutes, url, method)) return false
    return !configuredPrefixes(graph, path).some((prefix) => url.startsWith(prefix)) && !graph.tree.paths.some((file) => file.endsWith(`public${url}`))
  })
}

export const unknownRoutes: Rule = (patch) => {
  const { before, after, changes } = patch
  const removed = changes.flatMap(({ path, content }) => (content ? [] : before.appOf(path).apiRoutes.filter((route) => route.path === path)))
  const callers = removed.length > 0 ? filesMentioning(after, ['/api/']) : []

  function isMissing(path: string, { url, method }: Request): boolean {
    const { apiRoutes, complete } = after.appOf(path)
    if (matchRoute(before.appOf(path).apiRoutes, url, method) || matchRoute(apiRoutes, url)) return true
    // With no routes of its own, or where the base already asks for what it does not serve, the API lives elsewhere.
    const hasOwn = apiRoutes.some((route) => route.pattern.startsWith('/api/') && after.tree.mode(route.path))
    const isWhole = complete && !changes.some((change) => /(^|\/)(nuxt\.config\.|modules\/|server\/(middleware|plugins)\/)/.test(change.path))
    const isOwnArea = apiRoutes.some(({ pattern }) => areaOf(pattern) === areaOf(url))
    if (!hasOwn || !(isWhole || isOwnArea)) return false
    return !filesMentioning(before, [areaOf(url)]).some((other) => /server\/(middleware|plugins)\//.test(other) || unanswered(before, other).some((call) => areaOf(call.url) === areaOf(url)))
  }

  return introduced(withBystanders(patch, callers), ({ graph, path }) =>
    unanswered(graph, path)
      .filter((call) => graph === before || isMissing(path, call))
      .map(({ url, method, line }) => {
        const wanted = [method, url].filter(Boolean).join(' ')
        const message = `No server route answers ${wanted}. Correct the URL or the method, or add the route.${suggest(wanted, graph.appOf(path).apiRoutes.map(describe))}`
        return { code: 'unknown-route', key: wanted, line, message }
      }),
  )
}
