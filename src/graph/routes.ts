import { memoise } from './facts/cache.ts'
import type { Route } from './types.ts'

interface Segment {
  text: string
  matcher: RegExp
  /** Higher is more specific. */
  rank: number
  optional: boolean
  repeats: boolean
}

const parameter = /:\w+(\([^)]*\))?[?*+]?/g
const escape = (text: string): string => text.replace(/[^\w\s]/g, '\\$&')
const split = (path: string): string[] => path.split(/\/(?![^(]*\))/).filter(Boolean)

const segmentsOf = memoise((pattern): Segment[] =>
  split(pattern).map((text) => {
    const literals = text.replace(parameter, (found) => (/[?*]$/.test(found) ? '\0?' : '\0+')).split(/(\0.)/)
    const source = literals.map((part) => (part === '\0?' ? '.*' : part === '\0+' ? '.+' : escape(part))).join('')
    const whole = /^\.[*+]$/.test(source)
    const repeats = whole && /[*+]$|\(\.\*\)$/.test(text)
    const rank = literals.length === 1 ? 8 : repeats ? 0 : whole ? (source === '.*' ? 3 : 4) : 6
    return { text, matcher: new RegExp(`^${source}$`, 's'), rank, optional: source === '.*', repeats }
  }),
)

/** How well one segment of a URL fits. A computed part fits a parameter best, and a literal only possibly. */
function fit({ text, matcher, rank }: Segment, part: string): number | undefined {
  if (matcher.test(part)) return rank
  if (!part.includes('*')) return undefined
  const possible = rank === 8 ? new RegExp(`^${part.split('*').map(escape).join('.*')}$`).test(text) : part.startsWith('*')
  return possible ? (part === `${text}*` ? 7 : 2) : undefined
}

/** Earlier segments weigh more, as in the routers. `-Infinity` is no match. */
function score(segments: Segment[], parts: string[]): number {
  const [segment, ...rest] = segments
  const [part, ...later] = parts
  if (!segment) return part === undefined ? 1 : -Infinity
  const skipped = segment.optional ? score(rest, parts) - 0.01 : -Infinity
  const own = part === undefined ? undefined : fit(segment, part)
  if (own === undefined) return skipped
  const after = segment.repeats ? Math.max(...parts.map((_, at) => score(rest, parts.slice(at + 1)))) : score(rest, later)
  // The last computed part of a URL may hold slashes.
  const swallowed = later.length === 0 && part?.endsWith('*') && rest.length > 0 && own < 8 ? 0 : -Infinity
  return Math.max(skipped, own + after / 10, swallowed)
}

/** The routes that fit best. There can be several when the method or a part of the URL (`*`) is not known. */
export function matchRoutes<Match extends Route>(routes: readonly Match[], url: string, method?: string): Match[] {
  const parts = url.replace(/[?#].*/s, '').split('/').filter(Boolean)
  const wanted = method?.toUpperCase()
  const scored = routes
    .filter((route) => !wanted || !route.method || route.method === wanted)
    .map((route) => ({ route, score: score(segmentsOf(route.pattern), parts) + (wanted && route.method ? 1e-9 : 0) }))
  const best = scored.reduce((most, { score }) => Math.max(most, score), -Infinity)
  return best === -Infinity ? [] : scored.filter(({ score }) => score === best).map(({ route }) => route)
}

/** The route that answers a path such as `/orders/7?tab=1`. Without `method`, any method will do. */
export function matchRoute<Match extends Route>(routes: readonly Match[], url: string, method?: string): Match | undefined {
  return matchRoutes(routes, url, method)[0]
}
