import { withoutCode } from '../../agents/arbiter.ts'
import type { Author, Fault } from '../../agents/types.ts'
import type { Diagnostic } from '../../core/diagnostic.ts'
import { scenarioName } from '../../core/scenario.ts'
import type { Inputs } from '../context.ts'
import type { BaseRun } from './on-base.ts'

const mayBeTheCode = 'Never bend a test to code that departs from the plan. If the tests follow the plan, and need no other mending, reply with no edits.'

/** Gives each diagnostic to the author of the artifact at fault, with only what that author may see of it. */
export function blame(diagnostics: Diagnostic[], { plan, proofs, contract, concessions }: Inputs<'verify'>, onBase: BaseRun): Fault[] {
  const unplayable = onBase.scenarios.filter(({ status }) => status === 'broken').map(scenarioName)

  // A scenario of kept behaviour that fails on the base too accuses no code, while its author is asked to mend it.
  const isQueried = (id: string) => plan.criteria.some((each) => each.id === id && each.kept) && diagnostics.some(({ code, message }) => code === 'weak-proof' && message.startsWith(`${id}:`))
  const unsound = onBase.scenarios.filter(({ status, criterion }) => status === 'failed' && isQueried(criterion)).map(scenarioName)
  const accusing = diagnostics.filter(({ code, test }) => code !== 'scenario-failed' || !unsound.includes(test!))

  function authorOf({ gate, code, path, test, frames }: Diagnostic): Author {
    if (code === 'weak-proof' || (code === 'scenario-broken' && unplayable.includes(test!))) return 'tester'
    // A test that runs and fails, or that the candidate keeps from loading, accuses the code. The repairer may dispute that.
    const accusesCode = gate === 'tests' && (test !== undefined || frames?.some((frame) => frame.path !== path))
    if (proofs.some((file) => file.path === path) && !accusesCode) return 'tester'
    return contract.some((file) => file.path === path) && !concessions?.reopened && !test ? 'contract' : 'repairer'
  }
  return [...Map.groupBy(accusing, authorOf)].map(([author, own]) => {
    if (author !== 'tester') return { author, diagnostics: own }
    return { author, diagnostics: own.map(withoutCode), note: own.some(({ gate }) => gate === 'types') ? mayBeTheCode : undefined }
  })
}
