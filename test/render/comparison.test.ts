import { expect, it } from 'vitest'
import { emptyTree, toChanges } from '../../src/core/tree.ts'
import { compareWithBase } from '../../src/gates/render/compare.ts'
import { reachOf } from '../../src/gates/render/reach.ts'

const pages = ['/', '/films'].map((pattern) => ({ pattern, path: `pages${pattern}.vue`, components: [] }))
const visitOf = (url, fields = {}) => ({ url, finalUrl: url, user: null, status: 200, healthy: true, findings: [], mounted: {}, links: [], unanswered: [], ...fields })
const revisionOf = (changes) => ({ tree: emptyTree, changes, graph: async () => ({ pages, factsOf: () => undefined }) })
const nothing = { stops: [], skipped: [], visits: [], probes: [], bundle: [], plays: [] }

/** The base's visits come from its cache, so no app is built. */
const inputOf = (onBase) => ({ base: revisionOf([]), candidate: revisionOf(toChanges({ 'utils/api.ts': '' })), request: { level: 'full' }, cached: async () => onBase })

it('does not pass on its other pages when one that the base shows loses its upstream', async () => {
  const offline = visitOf('/films', { status: 500, healthy: false, unanswered: ['GET https://api.example.com/flims'] })
  const observed = { ...nothing, stops: [{ page: pages[0], visit: visitOf('/'), reached: true }, { page: pages[1], visit: offline, reached: false }] }
  expect((await reachOf(inputOf(visitOf('/films')), observed)).obstacle).toMatch(/comes up on the base.*flims/)
  expect((await reachOf(inputOf(offline), observed)).obstacle).toBeUndefined()
})

it('only reports an error on a click that names no changed file', async () => {
  const error = { gate: 'render', code: 'client-error', path: 'components/Old.vue', line: null, message: 'TypeError' }
  const observed = { ...nothing, plays: [{ scenario: {}, visits: [], later: [error] }] }
  expect(await compareWithBase(inputOf(), observed)).toEqual({ diagnostics: [], reported: [error] })
})
