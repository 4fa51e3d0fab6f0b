import { type FileTree, readText } from '../../core/tree.ts'
import { matchRoute } from '../../graph/routes.ts'
import type { Route } from '../../graph/types.ts'

const parameter = /:(\w+)(?:\([^)]*\))?([?*+]?)/g

function guess(pattern: string): string {
  const filled = pattern.replace(parameter, (_, name: string, mark: string) => (mark === '?' || mark === '*' ? '' : /id$|^(no|page|number)$/i.test(name) ? '1' : 'example'))
  return filled.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '')
}

/** A URL for each page that needs a parameter: one that the repository itself links to, or else a guess. */
export function sampleUrls(tree: FileTree, pages: readonly Route[]): string[] {
  const dynamic = pages.filter(({ pattern }) => [...pattern.matchAll(parameter)].some(([, , mark]) => mark === '' || mark === '+'))
  if (dynamic.length === 0) return []
  const sources = tree.paths.filter((path) => /\.(vue|[jt]s)$/.test(path)).map((path) => readText(tree, path)!)
  const links = new Set(sources.flatMap((text) => [...text.matchAll(/\b(?:to=|href=|goto\(|navigateTo\(|visit\()["'](\/[\w@~/-]+)["']/g)].map(([, url]) => url!)))
  const linked = new Map([...links].reverse().map((url) => [matchRoute(pages, url)?.pattern, url]))
  return [...new Set(dynamic.map(({ pattern }) => linked.get(pattern) ?? guess(pattern)))]
}
