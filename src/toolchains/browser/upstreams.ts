import type { Upstream } from './types.ts'

/** `**` is any text, `*` any text without a slash, and everything else is literal. A URL matches with its query or without. */
export function matchesGlob(glob: string, url: string): boolean {
  const source = glob.replace(/\*\*+|\*|[^*]+/g, (part) => (part === '*' ? '[^/]*' : part.startsWith('*') ? '.*' : RegExp.escape(part)))
  const pattern = new RegExp(`^${source}$`)
  return pattern.test(url) || pattern.test(withoutQuery(url))
}

export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '')

export function findUpstream(upstreams: readonly Upstream[], method: string, url: string): Upstream | undefined {
  return upstreams.find((upstream) => upstream.method === method && matchesGlob(upstream.url, url))
}
