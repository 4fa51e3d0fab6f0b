import { z } from 'zod'

const method = z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('GET')
const path = z.string().regex(/^\/(?![/\\])/, 'must be a path in the app, such as /orders')
export { path as appPathSchema }

/** An element, by ARIA role and accessible name, by label, by visible text or by CSS selector. */
const element = z.union([
  z.strictObject({ role: z.string(), name: z.string().optional() }),
  z.strictObject({ label: z.string() }),
  z.strictObject({ text: z.string() }),
  z.strictObject({ css: z.string() }),
])

const stepSchema = z.union([
  z.strictObject({ loginAs: z.string().nullable() }),
  /** `json` must be contained in the response: objects may have more keys, arrays match item by item. */
  z.strictObject({ request: path, method, body: z.json().optional(), status: z.int(), json: z.json().optional() }),
  z.strictObject({ visit: path }),
  z.strictObject({ click: element }),
  z.strictObject({ fill: element, value: z.string() }),
  z.strictObject({ select: element, value: z.string() }),
  z.strictObject({ press: z.string() }),
  /** Answers the browser's later requests to this path. */
  z.strictObject({ intercept: path, method, status: z.int(), json: z.json().optional() }),
  z.strictObject({
    expect: element,
    count: z.int().optional(),
    text: z.string().optional(),
    value: z.string().optional(),
    checked: z.boolean().optional(),
    disabled: z.boolean().optional(),
    attributes: z.record(z.string(), z.string()).optional(),
  }),
  z.strictObject({ expectUrl: path }),
  z.strictObject({ expectTitle: z.string() }),
])

/** A canned answer for an API that the app calls. `url` is a glob. */
export const upstreamSchema = z.strictObject({ url: z.string(), method, status: z.int().default(200), json: z.json() })

/** A black-box proof, played against the running app with a fresh database. It is data, so it cannot tamper with its judge. */
export const scenarioSchema = z.strictObject({
  criterion: z.string(),
  title: z.string(),
  env: z.record(z.string(), z.string()).default({}),
  upstreams: z.array(upstreamSchema).default([]),
  steps: z.array(stepSchema).min(1),
})

export type Scenario = z.infer<typeof scenarioSchema>
export type Step = z.infer<typeof stepSchema>
export type ElementQuery = z.infer<typeof element>

const isAny = (step: Step, ...kinds: string[]) => kinds.some((kind) => kind in step)

/** Why a scenario can prove nothing, whatever the app does. */
export function flawOf({ steps }: Scenario, users: readonly string[]): string | undefined {
  let onPage = false
  for (const [index, step] of steps.entries()) {
    if ('loginAs' in step && step.loginAs !== null && !users.includes(step.loginAs)) {
      return `Step ${index + 1}: there is no user "${step.loginAs}". mergeproof.yaml has ${users.join(', ') || 'no users'}.`
    }
    if (isAny(step, 'visit', 'loginAs')) onPage = 'visit' in step
    else if (!onPage && !isAny(step, 'request', 'intercept')) return `Step ${index + 1} needs an open page: put a visit before it, after any loginAs.`
  }
  const asserts = steps.some((step) => isAny(step, 'request', 'expect', 'expectUrl', 'expectTitle'))
  return asserts ? undefined : 'No step asserts anything: add a request, expect, expectUrl or expectTitle.'
}

export interface ScenarioResult {
  criterion: string
  title: string
  /** `failed`: the app answered, and a step did not hold. `broken`: the scenario could not be played, which proves nothing. */
  status: 'passed' | 'failed' | 'broken'
  /** What the app did and what was expected, for a scenario that did not pass. */
  message?: string
}

/** A scenario as a diagnostic's `test`. */
export const scenarioName = ({ criterion, title }: Pick<Scenario, 'criterion' | 'title'>): string => `[${criterion}] ${title}`
