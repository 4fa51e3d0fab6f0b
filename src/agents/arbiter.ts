import { z } from 'zod'
import type { Diagnostic } from '../core/diagnostic.ts'
import { isTestCode } from '../core/paths.ts'
import { readText } from '../core/tree.ts'
import { describeDiagnostics, describePlan, describeTicket } from './describe.ts'
import { readJson } from './json.ts'
import { promptText, quoteFile, section } from './prompts.ts'
import { proofsFile } from './proofs-file.ts'
import type { Ask, Desk } from './types.ts'

const replySchema = z.object({ rulings: z.array(z.object({ failure: z.int(), testIsWrong: z.boolean(), reason: z.string() })) })

/** A diagnostic as the test author and the arbiter may see it: with no trace of the candidate's source. */
export const withoutCode = ({ definitions: _definitions, frames: _frames, ...diagnostic }: Diagnostic): Diagnostic => diagnostic

export const testFileOf = ({ path }: Diagnostic): string => (path && isTestCode(path) ? path : proofsFile)

/** Returns the disputed failures whose tests are wrong. `graph` is the test author's. A reply that cannot be read leaves every test standing. */
export async function arbitrate(ask: Ask, { ticket, plan, graph }: Desk, disputed: Diagnostic[]): Promise<{ failure: Diagnostic; reason: string }[]> {
  const files = [...new Set(disputed.map(testFileOf))].map((path) => quoteFile(path, readText(graph.tree, path) ?? ''))
  const parts = [describeTicket(ticket), describePlan(plan), section('Tests', ...files), section('Disputed failures', describeDiagnostics(disputed.map(withoutCode)))]
  const read = readJson(await ask({ role: 'arbiter', system: promptText('arbiter'), parts, schema: replySchema }), replySchema)
  const rulings = 'value' in read ? read.value.rulings : []
  return rulings.flatMap(({ failure, testIsWrong, reason }) => (testIsWrong && disputed[failure - 1] ? { failure: disputed[failure - 1]!, reason } : []))
}
