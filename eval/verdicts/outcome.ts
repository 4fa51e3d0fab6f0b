import type { Verdict } from '../../src/core/verdict.ts'
import type { Case } from './case.ts'

export interface Outcome {
  /** `other-code`: refused, but not by the expected gate with the expected code. */
  verdict: 'right' | 'false-pass' | 'false-failure' | 'other-code'
  /** Each finding's gate and code. */
  found: string[]
}

export function outcomeOf({ fault }: Pick<Case, 'fault'>, { ok, diagnostics }: Verdict): Outcome {
  const found = [...new Set(diagnostics.map(({ gate, code }) => `${gate} ${code}`))]
  if (!fault) return { verdict: ok ? 'right' : 'false-failure', found }
  // Only a finding counts as a refusal. A gate that did not run has caught nothing.
  if (ok || found.length === 0) return { verdict: 'false-pass', found }
  return { verdict: found.includes(`${fault.gate} ${fault.code}`) ? 'right' : 'other-code', found }
}
