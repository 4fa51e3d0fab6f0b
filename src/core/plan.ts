import { z } from 'zod'
import { gateNames } from './diagnostic.ts'

const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([])

const criterionSchema = z.object({
  id: z.string().regex(/^C\d+$/),
  /** Empty for one of the ticket's own criteria, whose words are filled in by code. */
  text: z.string().default(''),
  proof: z.enum(['unit', 'component', 'scenario', 'structural']),
  /** True for behaviour that the base already has and must keep. Its proof passes on both sides. */
  kept: z.boolean().default(false),
})

const targetSchema = z.object({
  path: z.string().min(1),
  action: z.enum(['create', 'patch', 'delete']),
  owner: z.enum(['backend', 'frontend']),
  purpose: z.string(),
  /** Named nodes to change, such as `script_setup:save` or `template:tbody.rows`. */
  nodes: list(z.string()),
  /** Values that the file will newly export. They are stubbed in when proofs run on the base. */
  exports: list(z.string()),
  /** Security invariants: functions that the file must call, such as a session guard. */
  mustCall: list(z.string()),
  ssr: list(z.string()),
})

/** The part of a plan that the planner writes. */
export const planDraftSchema = z.object({
  title: z.string().min(1),
  kind: z.enum(['feature', 'fix', 'refactor']),
  category: z.enum(['api', 'ui', 'state', 'bug', 'full-stack', 'other']).default('other'),
  summary: z.string(),
  criteria: z.array(criterionSchema).min(1),
  edgeCases: list(z.string()),
  /** Every name that implementers and the test author must agree on. */
  names: list(z.string()),
  contract: list(z.object({ path: z.string().min(1), exports: list(z.string()), purpose: z.string() })),
  targets: list(targetSchema),
  /** Existing files or symbols that the authors should read first. */
  reads: list(z.string()),
  routes: list(z.string()),
  /** Findings on the base that must be gone afterwards. */
  mustFix: list(z.object({ gate: z.enum(gateNames), path: z.string(), code: z.string() })),
  outdatedTests: list(z.object({ path: z.string(), reason: z.string() })),
  generators: list(z.string()),
  dependencies: list(z.object({ name: z.string(), range: z.string().default('latest'), dev: z.boolean().default(false) })),
  touchesAuthorisation: z.boolean().default(false),
})

export type PlanDraft = z.infer<typeof planDraftSchema>
export type Target = z.infer<typeof targetSchema>
export type Criterion = z.infer<typeof criterionSchema> & { /** False when the ticket has these words. */ derived: boolean }

export interface Plan extends PlanDraft {
  version: 1
  runId: string
  base: string
  versions: Record<string, string>
  criteria: Criterion[]
  /** Auto-imported names that the plan's new exports would collide with. */
  collisions: string[]
}
