import { parse, type ScalarTag } from 'yaml'
import { z } from 'zod'
import type { Diagnostic } from '../core/diagnostic.ts'
import { messageOf } from '../core/errors.ts'
import { scenarioSchema } from '../core/scenario.ts'
import { structuralCheckSchema } from '../core/structure.ts'
import type { Change } from '../core/tree.ts'
import { longestChars } from './limits.ts'

/** Where the test author writes scenarios and structural checks. It goes into the evidence, never into the repository. */
export const proofsFile = 'proofs.yaml'

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).nullish().transform((items) => items ?? [])
const schema = z.strictObject({ scenarios: listOf(scenarioSchema), structure: listOf(structuralCheckSchema) })

/** `!chars 501`, for length limits: a model cannot count that far, and would pay for every letter. */
const chars: ScalarTag = { tag: '!chars', resolve: (length) => 'a'.repeat(z.coerce.number().int().min(0).max(longestChars).parse(length)) }

export type Proofs = z.infer<typeof schema> & { tests: Change[]; problems: Diagnostic[] }

/** Sorts what the test author wrote into test files, scenarios and structural checks. */
export function readProofs(changes: readonly Change[]): Proofs {
  const tests = changes.filter(({ path }) => path !== proofsFile)
  const text = changes.find(({ path }) => path === proofsFile)?.content?.toString() ?? ''
  try {
    return { ...schema.parse(parse(text, { customTags: [chars] }) ?? {}), tests, problems: [] }
  } catch (error) {
    const message = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)
    return { scenarios: [], structure: [], tests, problems: [{ gate: 'proof', code: 'bad-proofs-file', path: proofsFile, line: null, message }] }
  }
}
