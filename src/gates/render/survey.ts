import type { BaseInput } from '../gate.ts'
import type { Verifier } from '../types.ts'
import { withBaseApp } from './app.ts'
import { whyMissed } from './reach.ts'
import { tour } from './tour.ts'

/** The tour that a change to every page would get, on the base. */
export async function surveyPages(input: BaseInput): ReturnType<Verifier['surveyPages']> {
  const pages = (await input.base.graph()).pages.map((page) => ({ ...page, components: [] }))
  const everyPage = { base: input.base, candidate: input.base, request: { changes: [], level: 'full' as const }, impact: async () => ({ pages }) }
  const { stops } = await withBaseApp(input, (driver) => tour(driver, everyPage))
  const missed = stops.filter(({ reached }) => !reached).map(whyMissed)
  return { reached: stops.length - missed.length, missed }
}
