import { join } from 'node:path'
import type { Ask } from '../agents/types.ts'
import { stateDir } from '../core/home.ts'
import type { GateResult } from '../core/verdict.ts'
import type { Verifier } from '../gates/types.ts'
import type { Sandbox } from '../sandbox/types.ts'
import type { ArtifactName, Artifacts, Outputs } from './artifacts.ts'
import type { Base } from './base.ts'
import type { Calls, Facts } from './entries.ts'
import type { Journal } from './journal.ts'
import type { RunSummary } from './summary.ts'
import type { EventOf, State, transitions } from './transitions.ts'

/** What every state of one run works with. */
export interface RunContext extends Base {
  journal: Journal
  sandbox: Sandbox
  verifier: Verifier
  /** How the gates fared on the base. Rejects if one cannot run there and is not waived. */
  warmed(): Promise<GateResult[]>
  ask: Ask
  calls: Calls
  signal: AbortSignal
  notify(text: string): void
}

export type Inputs<In extends State> = Partial<Artifacts> & Pick<Artifacts, (typeof transitions)[In]['needs'][number] & ArtifactName>

export interface Step<From extends State> {
  event: EventOf<From>
  outputs?: Outputs
  facts?: Facts
}

/** A state's work. It has no effect but its step and its journal entries, so it can run again after a crash. */
export type Handler<In extends State> = (context: RunContext, inputs: Inputs<In>) => Promise<Step<In>>

/** Where a run's evidence or failure packet is written. */
export const runDir = (runId: string, ...parts: string[]): string => join(stateDir('runs', runId), ...parts)

/** The proof or the hand-over of a run that has ended. */
export function reportFile({ id, status }: RunSummary): string | null {
  if (status === 'running' || status === 'interrupted') return null
  return runDir(id, status === 'shipped' ? 'pull-request.md' : 'hand-over.md')
}
