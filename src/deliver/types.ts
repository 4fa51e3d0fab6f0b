import type { Diagnostic } from '../core/diagnostic.ts'
import type { Criterion } from '../core/plan.ts'
import type { Scenario } from '../core/scenario.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Role, Usage } from '../model/types.ts'

export interface Proof {
  kind: 'test' | 'scenario' | 'structure'
  title: string
  path?: string
  /** `invalid`: it failed for a reason that proves nothing, such as a missing import. */
  onBase: 'passed' | 'failed' | 'invalid'
  onChange: 'passed' | 'failed'
  baseError?: string
}

export interface CriterionProof {
  criterion: Criterion
  proofs: Proof[]
  /** Why the criterion is not proven, if it is not. */
  gap?: string
  /** The gap lies in the proofs themselves, whatever the change does. */
  weak: boolean
}

/** How the blind tests fared against faults planted in the changed lines. */
export interface Mutation {
  killed: number
  missed: { path: string; line: number; original: string; replacement: string }[]
  /** Beyond the time budget, or in files that no blind test imports. */
  untried: number
}

export interface Evidence {
  verdict: Verdict
  criteria: CriterionProof[]
  scenarios: Scenario[]
  /** Existing test files that the change alters. */
  amendedTests: string[]
  /** What became of the repository's commit hooks. */
  hooks: string[]
  mutation?: Mutation
}

/** A version of the change that was turned down. */
export interface Attempt {
  diff: string
  diagnostics: Diagnostic[]
}

/** What a report says of the run itself. */
export interface RunFacts {
  id: string
  title: string
  status: string
  base: string
  repairs: number
  usage: Usage
  usageByRole: Partial<Record<Role, Usage>>
  model: string
  sandbox: string
  resumable: boolean
  message?: string
  questions?: string[]
  draft?: string[]
}
