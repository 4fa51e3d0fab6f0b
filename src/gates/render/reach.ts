import type { Diagnostic } from '../../core/diagnostic.ts'
import { matchRoute } from '../../graph/routes.ts'
import type { GateInput } from '../gate.ts'
import { type Observed, visitOnBase } from './compare.ts'
import { hasMounted, isReached, type Stop } from './tour.ts'

export interface Reach {
  /** How many affected routes came up. */
  pages: number
  /** Changed components that the browser mounted, and those that it did not. */
  mounted: string[]
  unmounted: string[]
  /** Why a part of the change could not be shown at all. */
  obstacle?: string
  notes: Diagnostic[]
}

export function whyMissed({ page, visit }: Stop): string {
  if (!visit) return `No URL is known for ${page.pattern}. Put one under \`urls\` in mergeproof.yaml.`
  if (visit.finalUrl !== visit.url) return `${visit.url} leads to ${visit.finalUrl}. If it needs a session, set \`users\` or \`cookies\` in mergeproof.yaml.`
  if (visit.unanswered.length > 0) return `${visit.url} needs ${visit.unanswered.slice(0, 3).join(', ')}. Stub that under \`upstreams\` in mergeproof.yaml.`
  return `${visit.url} does not come up, on the base either: ${visit.findings[0]?.message ?? `status ${visit.status}`}`
}

/** With no network, a mistyped upstream looks like a new one. Either way, a page that the base showed can no longer be seen. */
async function whyLost(input: GateInput, missed: Stop[]): Promise<string | undefined> {
  for (const { visit } of missed) {
    const before = visit && visit.finalUrl === visit.url && (await visitOnBase(input, visit))
    if (!before || !isReached(await input.base.graph(), before)) continue
    const needs = visit.unanswered.slice(0, 3).join(', ') || 'the network'
    return `${visit.url} comes up on the base, and with the change it needs ${needs}. If that is meant, stub it under \`upstreams\` in the base's mergeproof.yaml.`
  }
  return undefined
}

/** How much of the change the browser really saw. */
export async function reachOf(input: GateInput, { stops, skipped, visits, plays }: Observed): Promise<Reach> {
  const { candidate } = input
  const graph = await candidate.graph()
  const played = plays.flatMap((play) => play.visits).filter((visit) => isReached(graph, visit)).map(({ url }) => matchRoute(graph.pages, url)?.pattern)
  const { seen = [], missed = [] } = Object.groupBy(stops, ({ page, reached }) => (reached || played.includes(page.pattern) ? 'seen' : 'missed'))
  const changed = candidate.changes.filter(({ path, content }) => content && path.endsWith('.vue'))
  const { mounted = [], unmounted = [] } = Object.groupBy(changed, ({ path, content }) =>
    [...visits, ...plays].some((sight) => hasMounted(sight, path, content!)) ? 'mounted' : 'unmounted',
  )
  const canMount = (path: string) => ({ page }: Stop) => page.components.includes(path)
  const blocked = seen.length === 0 ? missed[0] : unmounted.map(({ path }) => !seen.some(canMount(path)) && missed.find(canMount(path))).find(Boolean)
  const note = (code: string, path: string, message: string): Diagnostic => ({ gate: 'render', code, path, line: null, message })
  return {
    pages: seen.length,
    mounted: mounted.map(({ path }) => path),
    unmounted: unmounted.map(({ path }) => path),
    obstacle: blocked ? whyMissed(blocked) : await whyLost(input, missed),
    notes: [
      ...missed.map((stop) => note('not-rendered', stop.page.path, whyMissed(stop))),
      ...seen.flatMap(({ page, visit }) => (visit?.unanswered.length ? note('unstubbed', page.path, `${visit.url} came up without an answer to ${visit.unanswered.slice(0, 3).join(', ')}.`) : [])),
      ...skipped.map(({ path, pattern }) => note('not-rendered', path, `${pattern} is affected too, and past the cap on pages.`)),
      ...unmounted.map(({ path }) => note('not-mounted', path, 'No page that was loaded shows this component, so it was built but never run in the browser.')),
    ],
  }
}
