import { withoutCode } from '../../agents/arbiter.ts'
import type { Author, Fault } from '../../agents/types.ts'
import type { Diagnostic } from '../../core/diagnostic.ts'
import type { Inputs } from '../context.ts'

/** Gives each diagnostic to the author of the artifact at fault, with only what that author may see of it. */
export function blame(diagnostics: Diagnostic[], { proofs, contract, concessions }: Inputs<'verify'>): Fault[] {
  function authorOf({ gate, code, path, test, frames }: Diagnostic): Author {
    if (code === 'weak-proof') return 'tester'
    // A test that runs and fails, or that the candidate keeps from loading, accuses the code. The repairer may dispute that.
    const accusesCode = gate === 'tests' && (test !== undefined || frames?.some((frame) => frame.path !== path))
    if (proofs.some((file) => file.path === path) && !accusesCode) return 'tester'
    return contract.some((file) => file.path === path) && !concessions?.reopened && !test ? 'contract' : 'repairer'
  }
  return [...Map.groupBy(diagnostics, authorOf)].map(([author, own]) => ({ author, diagnostics: author === 'tester' ? own.map(withoutCode) : own }))
}
