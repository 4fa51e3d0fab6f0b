import type { Ticket } from '../../core/ticket.ts'
import { matchRoutes } from '../routes.ts'
import type { Graph } from '../types.ts'
import { type Mention, mentionedFiles } from './frames.ts'
import { addTo, type Counts, stemsIn, termsOf } from './words.ts'

/** What a ticket gives away about its place in the code. */
export interface Query {
  /** Each term's weight. */
  terms: Counts
  /** Quoted text and names written as code, in lower case. */
  phrases: string[]
  /** Words that can only be identifiers. */
  identifiers: string[]
  files: Mention[]
  /** Files that serve the URLs named, or URLs next to them. */
  routes: Counts
}

const noise = /^[\w-]+-by: .*$|^\s*at .*(node_modules|node:).*$|https?:\/\/(github|gitlab)\.com\S*|#\d+/gim
const quoted = /"([^"\n]{3,120})"|“([^”\n]{3,120})”|`([^`\n]{3,120})`|(?<!\w)'([^'\n]{3,120})'(?!\w)/g
const identifier = /(?<![\w$])(?=[\w$]{0,60}([a-z][A-Z]|[a-zA-Z]_[a-zA-Z]))[\w$]{3,80}/g
const url = /(?:\b(GET|POST|PUT|PATCH|DELETE) +`?)?(?:https?:\/\/[\w.:-]+|(?<![\w./<*~@-]))(\/[\w:@[\]{}.-][\w:@[\]{}./-]{0,200})/g
const maxPhrases = 60

/** A URL that nothing serves yet is likely to be built like its nearest neighbour. */
function routesIn(graph: Graph, text: string): Counts {
  const found: Counts = new Map()
  const routes = [...graph.apiRoutes, ...graph.pages]
  for (const [, method, written = ''] of text.matchAll(url).take(maxPhrases)) {
    const parts = written.replace(/\.+$/, '').split('/').filter(Boolean)
    for (let length = parts.length; length > 0; length--) {
      const address = `/${parts.slice(0, length).join('/')}`
      const served = matchRoutes(routes, address, method).filter(({ pattern }) => pattern.split('/').some((segment) => parts.includes(segment)))
      for (const { path } of served) found.set(path, Math.max(found.get(path) ?? 0, length === parts.length ? 1 : 0.6))
      if (served.length > 0) break
    }
  }
  return found
}

export function readQuery(graph: Graph, { title, body, criteria }: Pick<Ticket, 'title' | 'body' | 'criteria'>): Query {
  const rest = [body === title ? '' : body, ...criteria.filter((criterion) => !body.includes(criterion))].join('\n').replace(noise, '')
  const text = `${title}\n${rest}`
  const counts: Counts = new Map()
  for (const term of termsOf(stemsIn(title.replace(noise, '')))) addTo(counts, term, 3)
  for (const term of termsOf(stemsIn(rest))) addTo(counts, term)
  const identifiers = [...new Set(text.match(identifier))].slice(0, maxPhrases)
  const quotes = [...text.matchAll(quoted).take(maxPhrases)].map((match) => match.slice(1).join('').replace(/[.!]$|\(\)$/, ''))
  return {
    terms: new Map([...counts].map(([term, count]) => [term, (2 * count) / (count + 3)])),
    phrases: [...new Set([...quotes, ...identifiers].map((phrase) => phrase.toLowerCase()))],
    identifiers: [...identifiers, ...quotes.filter((quote) => /^[\w$]+$/.test(quote))],
    files: mentionedFiles(graph.tree.paths, text),
    routes: routesIn(graph, text),
  }
}
