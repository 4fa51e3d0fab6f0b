import { readProofs } from '../../agents/proofs-file.ts'
import { type Change, mergeChanges } from '../../core/tree.ts'
import type { Verifier } from '../../gates/types.ts'
import { runGenerators } from '../../workspace/generate.ts'
import type { Inputs, RunContext } from '../context.ts'

/** Runs the formatter and safe lint fixes once. The result swaps any of these changes for its tidy form. */
export async function tidied(verifier: Verifier, changes: readonly Change[]): Promise<(some: readonly Change[]) => Change[]> {
  const contents = new Map((await verifier.tidy(changes)).map(({ path, content }) => [path, content]))
  return (some) => some.map((change) => ({ ...change, content: contents.get(change.path) ?? change.content }))
}

/** Puts the authors' work together, with all that code can do for it: formatting, safe fixes and generators. */
export async function assemble({ snapshot, project, verifier }: RunContext, inputs: Inputs<'verify'>) {
  const { plan, contract, dependencies = [] } = inputs
  const tidy = await tidied(verifier, mergeChanges(snapshot, dependencies, contract, inputs.code, readProofs(inputs.proofs).tests))
  const authored = { code: tidy(inputs.code), proofs: tidy(inputs.proofs) }
  const proofs = readProofs(authored.proofs)
  // The contract and the dependencies come last: whatever the code artifact holds, they stay as they were locked.
  const changes = mergeChanges(snapshot, authored.code, proofs.tests, dependencies, contract)
  if (plan.generators.length === 0) return { authored, proofs, changes, diagnostics: [] }
  const generated = await runGenerators({ environment: await verifier.environment(), project, base: snapshot, changes, names: plan.generators, label: plan.title })
  return { authored, proofs, changes: mergeChanges(snapshot, changes, generated.changes), diagnostics: generated.diagnostics }
}
