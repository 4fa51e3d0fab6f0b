import type { Diagnostic, GateName } from '../core/diagnostic.ts'
import type { ProjectModel } from '../core/project.ts'
import type { Change, FileTree } from '../core/tree.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Graph, Impact } from '../graph/types.ts'
import type { Box, Sandbox } from '../sandbox/types.ts'
import type { Environment } from '../workspace/types.ts'
import type { CheckRequest } from './types.ts'

export type BoxOptions = Omit<NonNullable<Parameters<Environment['openBox']>[0]>, 'changes'>

/** The base, or the base with a change. Its graph and environment are made on first use, once. */
export interface Revision {
  tree: FileTree
  /** The config is the base's on both sides. */
  project: ProjectModel
  /** How `tree` differs from the base. */
  changes: readonly Change[]
  graph(): Promise<Graph>
  environment(): Promise<Environment>
  /** A fresh box with this tree. It is closed when `use` ends, or at once on abort. */
  withBox<Result>(options: BoxOptions, use: (box: Box) => Promise<Result>): Promise<Result>
}

export interface BaseInput {
  base: Revision
  /** For `provideTools`. Boxes come from `withBox`. */
  sandbox: Sandbox
  signal: AbortSignal
  /**
   * A JSON result of the base, kept on disk under `key`, the base's environment and our version.
   * Nothing is kept if `compute` throws: throw on a crash, and never return what a candidate produced.
   */
  cached<Result>(key: unknown[], compute: () => Promise<Result>): Promise<Result>
}

export interface GateInput extends BaseInput {
  candidate: Revision
  request: CheckRequest
  impact(): Promise<Impact>
}

/** What a gate found. The verifier adds timing, waivers and redaction. */
export interface GateOutcome extends Partial<Pick<Verdict, 'reported' | 'tests' | 'scenarios' | 'coverage' | 'screenshots'>> {
  /** `checked` passes if there are no diagnostics. `not-applicable`: the project has no such thing, or the change cannot reach it. */
  status: 'checked' | 'not-applicable'
  /** What was checked and with which tool, or why nothing was. */
  summary: string
  /** What the change introduces. Each one fails the gate. */
  diagnostics?: Diagnostic[]
}

/** A gate that cannot run throws an error whose message is the cause, and is then `unverified`. */
export interface Gate {
  name: GateName
  /** Finds out, as cheaply as is honest, whether the gate can run on the base. */
  warm(input: BaseInput): Promise<GateOutcome>
  check(input: GateInput): Promise<GateOutcome>
}
