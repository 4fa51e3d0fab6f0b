import type { PastCommit } from '../core/history.ts'
import type { Ticket } from '../core/ticket.ts'
import { countTokens } from '../core/tokens.ts'
import { fitsIn, fitted, takeWithin } from './excerpt.ts'
import { houseRules } from './house-rules.ts'
import { bodyTokens, contextTokens, dependencyTokens, mapTokens, tokensPerBody } from './limits.ts'
import { readQuery } from './localise/query.ts'
import { byMatch, type Ranked, type Ranking, rankFiles } from './localise/rank.ts'
import { stemsIn } from './localise/words.ts'
import { repositoryMap } from './map.ts'
import { quoteFile, showableText } from './text.ts'
import type { Graph } from './types.ts'

export interface Context {
  text: string
  tokens: number
  /** Best first. `shown` says how much of each file `text` holds. */
  files: { path: string; score: number; shown: 'whole' | 'excerpt' | 'name' }[]
}

/** A file that scores under this share of the best one is only named. */
const bodyThreshold = 0.3
const bodyCandidates = 12
const smallestExcerpt = 200
const versioned = /^(nuxt|vue|zod|valibot|pinia|tailwindcss|@nuxt\/ui|vitest)$/
const tooling = /^@types\/|lint|prettier|^(typescript|vue-tsc|tsx|husky|bumpp|simple-git-hooks)$|^@iconify/

/** Packages that the ticket hints at come first, since a long list is cut. */
function describeDependencies({ project }: Graph, terms: ReadonlyMap<string, number>): string {
  const weightOf = (name: string) => Number(versioned.test(name)) + Number(stemsIn(name).some((stem) => terms.has(stem)))
  const all = Object.entries(project.dependencies).filter(([name]) => !tooling.test(name) || weightOf(name) > 0)
  const names = all.sort(([a], [b]) => weightOf(b) - weightOf(a)).map(([name, range]) => (versioned.test(name) ? `${name}@${range}` : name))
  const listed = takeWithin(names, dependencyTokens)
  return [...listed, ...(listed.length < names.length ? [`and ${names.length - listed.length} more`] : [])].join(' ')
}

function chooseBodies(graph: Graph, { files, linesIn }: Ranking, maxTokens: number): Map<string, { text: string; whole: boolean }> {
  const bodies = new Map<string, { text: string; whole: boolean }>()
  const candidates = byMatch(files).filter(({ kind }) => kind !== 'test' && kind !== 'generated').slice(0, bodyCandidates)
  let room = maxTokens
  for (const { path, match, kind } of candidates) {
    const share = match / candidates[0]!.match
    if (!(share >= bodyThreshold)) break
    const content = showableText(graph.tree, path)!
    const allowance = Math.min(room - countTokens(quoteFile(path, '')), tokensPerBody * (bodies.size === 0 ? 1.6 : share) * (kind === 'source' ? 1 : 0.6))
    const whole = fitsIn(content, Math.min(room, allowance * 1.3))
    if (!whole && allowance < smallestExcerpt) continue
    const text = quoteFile(path, whole ? content : fitted(content, allowance, { wanted: linesIn(path, content) }))
    room -= countTokens(text)
    bodies.set(path, { text, whole })
  }
  return bodies
}

/** What the planner is shown of a repository: its packages and rules, a ranked map, and the best-ranked code. */
export function selectContext(graph: Graph, ticket: Ticket, history?: readonly PastCommit[]): Context {
  const query = readQuery(graph, ticket)
  const { files: ranked, linesIn } = rankFiles(graph, query, history)
  const isTicket = ({ path, kind }: Ranked) => kind === 'prose' && ticket.body !== '' && showableText(graph.tree, path)!.includes(ticket.body.trim())
  const ranking = { files: ranked.filter((file) => !isTicket(file)), linesIn }
  const titled = (title: string, content?: string) => (content ? [`# ${title}\n${content}`] : [])
  const preamble = [...titled('Packages', describeDependencies(graph, query.terms)), ...titled('House rules', houseRules(graph.tree, graph.project.root))]
  const bodies = chooseBodies(graph, ranking, Math.max(bodyTokens, contextTokens - mapTokens - countTokens(preamble.join('\n'))))
  const least = (byMatch(ranking.files)[0]?.match ?? 0) * bodyThreshold
  const worthListing = ranking.files.filter(({ kind, match }) => match > least || !/generated|data|prose/.test(kind))
  const listed = [...new Set([...ranking.files.filter(({ path }) => bodies.has(path)), ...worthListing])]
  const map = repositoryMap(graph, listed, mapTokens, new Set([...bodies].flatMap(([path, { whole }]) => (whole ? path : []))))
  const code = [...bodies.values()].map((body) => body.text).join('\n')
  const text = [...preamble, ...titled('Files, by folder', map.text), ...titled('The likeliest code (⋮ marks lines left out)', code)].join('\n\n')
  const files = listed.slice(0, map.paths.length).map(({ path, score }) => {
    const body = bodies.get(path)
    return { path, score: Number(score.toFixed(3)), shown: body ? (body.whole ? 'whole' : 'excerpt') : 'name' } as const
  })
  return { text, tokens: countTokens(text), files }
}
