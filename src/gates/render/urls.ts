import { matchRoute } from '../../graph/routes.ts'
import type { Route } from '../../graph/types.ts'

const segmentsOf = (path: string) => path.replace(/#.*|\?(?!\/|$).*/s, '').split(/\/(?![^(]*\))/).filter(Boolean)
const isOptional = (segment: string) => /^:\w+(\([^)]*\))?[?*]$/.test(segment)
const nameOf = (segment: string) => /^:(\w+)/.exec(segment)?.[1]

/** Finds a URL for a route with parameters, from URLs that are known to work. */
export class UrlBook {
  readonly #pages: readonly Route[]
  readonly #known = new Map<string, string>()

  constructor(pages: readonly Route[], urls: string[]) {
    this.#pages = pages
    this.learn(urls)
  }

  learn(urls: string[]): void {
    for (const url of urls) {
      const pattern = matchRoute(this.#pages, url)?.pattern
      if (pattern !== undefined && !this.#known.has(pattern)) this.#known.set(pattern, url)
    }
  }

  get urls(): string[] {
    return [...this.#known.values()]
  }

  /** `/orgs/acme` gives `/orgs/acme/billing` for `/orgs/:slug/billing`, and `/api/orgs/acme` for `/api/orgs/:slug`. */
  urlFor({ pattern }: Route): string | undefined {
    if (this.#known.has(pattern)) return this.#known.get(pattern)
    const wanted = segmentsOf(pattern)
    const parts = wanted.map((segment, at) => (segment.includes(':') ? (this.#valueOf(segment, wanted[at - 1]) ?? (isOptional(segment) ? '' : undefined)) : segment))
    return parts.includes(undefined) ? undefined : `/${parts.filter(Boolean).join('/')}`
  }

  #valueOf(segment: string, before: string | undefined): string | undefined {
    const isLike = (one?: string, other?: string) => one === other || Boolean(one && other && nameOf(one) && nameOf(one) === nameOf(other))
    for (const [pattern, url] of this.#known) {
      const [segments, values] = [segmentsOf(pattern), segmentsOf(url)]
      const at = segments.findIndex((known, index) => isLike(known, segment) && isLike(segments[index - 1], before))
      if (at >= 0 && segments.length === values.length) return values[at]
    }
    return undefined
  }
}
