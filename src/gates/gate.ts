import type { Diagnostic, GateName } from '../core/diagnostic.ts'
import type { ProjectModel } from '../core/project.ts'
import type { Change, FileTree } from '../core/tree.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Graph, Impact } from '../graph/types.ts'
import type { Box, Sandbox } from '../sandbox/types.ts'
import type { Shape } from '../toolchains/shape.ts'
import type { Environment } from '../workspace/types.ts'
import type { CheckRequest } from './types.ts'

export interface BoxOptions extends Omit<NonNullable<Parameters<Environment['openBox']>[0]>, 'changes'> {
  /** Lets a warm revision use the box that stays open under this name, until that part of the tree's shape changes. Unless it is `locked`, tests can be edited in it. Its `gate` heats it for a snapshot. */
  resident?: { gate: GateName; name: string; restartOn: keyof Shape; locked?: boolean }
  /** Lets a full proof use a fresh box that was opened ahead of it under this name. */
  spare?: string
  /** The box is closed after this long, which is a `Crash`. */
  timeoutMs?: number
}

/** The base, or the base with a change. Its graph and environment are made on first use, once. */
export interface Revision {
  tree: FileTree
  /** The config is the base's on both sides. */
  project: ProjectModel
  /** How `tree` differs from the base. */
  changes: readonly Change[]
  /** True if its tools may be ones that have seen other trees of this verifier. */
  isWarm: boolean
  graph(): Promise<Graph>
  shape(): Promise<Shape>
  environment(): Promise<Environment>
  /** A box with this tree, fresh unless it is `resident`. It is given up when `use` ends, or at once on abort. */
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
  /** The same, in resident workers if there are any, whatever the level. */
  warmCandidate: Revision
  /** The base in the candidate's own workers, if those are warm. What it shows is kept in memory only. */
  warmBase?: BaseInput
  request: CheckRequest
  /** `inert` are the changed files that the quick pass leaves to the linter and the compiler. */
  impact(): Promise<Impact & { inert: string[] }>
}

/** What a gate found. The verifier adds timing, waivers and redaction. */
export interface GateOutcome extends Partial<Pick<Verdict, 'reported' | 'tests' | 'scenarios' | 'coverage' | 'screenshots' | 'samePages'>> {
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
  /** Its tools run none of the tree's code but configs. So the workers that `warm` starts are worth keeping for the first change. */
  onlyReads?: true
  /** Finds out, as cheaply as is honest, whether the gate can run on the base. */
  warm(input: BaseInput): Promise<GateOutcome>
  check(input: GateInput): Promise<GateOutcome>
  /** Starts the workers that a later check of a warm revision may need. */
  heat?(input: GateInput): Promise<unknown>
  /** The part of the shape whose change ends those workers; `config` by default. */
  coolsOn?: keyof Shape
}
