import type { ArtifactName } from './artifacts.ts'

export type State = 'ingest' | 'map' | 'contract' | 'synthesize' | 'verify' | 'repair' | 'package'
export type Ending = 'shipped' | 'escalated' | 'rejected' | 'cancelled'

interface Row {
  /** Artifacts whose SHA-256 is checked on entry. */
  needs: readonly ArtifactName[]
  on: Record<string, State | Ending>
  deadlineSeconds: number
}

/**
 * The whole product. Beside these transitions, any state can halt: as `cancelled`, or as `escalated` when the budget,
 * its deadline, the set-up or the model gives out. A halted run can be resumed.
 */
export const transitions = {
  ingest: { needs: ['ticket'], on: { accepted: 'map', empty: 'rejected' }, deadlineSeconds: 300 },
  map: { needs: ['ticket'], on: { planned: 'contract', vague: 'rejected', unusable: 'escalated' }, deadlineSeconds: 1200 },
  contract: { needs: ['plan'], on: { locked: 'synthesize', faulty: 'repair' }, deadlineSeconds: 1800 },
  synthesize: { needs: ['plan', 'contract'], on: { written: 'verify', faulty: 'repair' }, deadlineSeconds: 1800 },
  verify: { needs: ['plan', 'contract', 'code', 'proofs'], on: { proven: 'package', faulty: 'repair' }, deadlineSeconds: 3600 },
  repair: {
    needs: ['plan', 'faults'],
    on: { mended: 'verify', faulty: 'repair', 'contract-changed': 'contract', 'plan-reopened': 'map', exhausted: 'escalated' },
    deadlineSeconds: 1200,
  },
  package: { needs: ['plan', 'candidate', 'evidence'], on: { committed: 'shipped' }, deadlineSeconds: 300 },
} as const satisfies Record<State, Row>

export type EventOf<From extends State> = keyof (typeof transitions)[From]['on'] & string

export const states = Object.keys(transitions) as State[]

export const isState = (name: string): name is State => Object.hasOwn(transitions, name)

export function follow(from: State, event: string): State | Ending | undefined {
  const { on }: Row = transitions[from]
  return on[event]
}
