import type { Diagnostic } from '../core/diagnostic.ts'
import type { Plan } from '../core/plan.ts'
import type { Scenario, ScenarioResult } from '../core/scenario.ts'
import type { Change } from '../core/tree.ts'
import type { GateResult, Level, TestResult, Verdict } from '../core/verdict.ts'
import type { Graph } from '../graph/types.ts'
import type { SwitchNote, SwitchRequest } from '../toolchains/tests/switchboard.ts'
import type { Environment } from '../workspace/types.ts'

export interface CheckRequest {
  /** Everything that differs from the base, new tests included. */
  changes: readonly Change[]
  level: Level
  /** Runs pre-flight and these gates alone. The others are `unverified`, so the verdict can be a refusal but never a pass. */
  only?: GateResult['name'][]
  /** URLs to render beside those that the graph finds. */
  routes?: string[]
  scenarios?: Scenario[]
  /** Test files whose tests may differ from the base's, by agreement. */
  amendedTests?: string[]
  /** Beside the verifier's waivers. */
  waive?: string[]
  mustFix?: Plan['mustFix']
  /** Every page that the base has must be there, and read as it does on the base. */
  samePages?: boolean
  /** New packages can break a file that did not change, so every script is linted, and those that leave the type check are reported. */
  everyFile?: boolean
  /** A host folder for screenshots. */
  evidenceDir?: string
  onGate?(gate: Pick<GateResult, 'name'> | GateResult): void
}

export interface TestRun {
  tests: TestResult[]
  /** Files that could not be loaded, and errors outside any test. */
  problems: Diagnostic[]
}

/** The gates for one base commit. One verifier serves one run. */
export interface Verifier {
  /** Tries each gate on the base, or reads the cached result. `unverified` means that the gate cannot run here. */
  warm(): Promise<GateResult[]>
  /** `preflight` is judged first, as one more gate. */
  check(request: CheckRequest, preflight?: (before: Graph, after: Graph) => Diagnostic[]): Promise<Verdict>
  /** Starts what the next check of this level will need, on these changes. Never fails: what cannot start shows in the next check. */
  heat(changes: readonly Change[], level: Level): Promise<void>
  /** The type errors that these changes introduce. */
  typeErrors(changes: readonly Change[]): Promise<Diagnostic[]>
  /** Runs these test files, with no comparison: for seeing proofs fail on the base, and for mutants. Running past `timeoutMs` is a problem. */
  runTests(changes: readonly Change[], files: string[], options?: { timeoutMs?: number; warm?: boolean }): Promise<TestRun>
  /** Runs these test files once on code whose mutants have switches, and plays the wanted mutants against the tests that reach them. */
  switchMutants(changes: readonly Change[], files: string[], request: SwitchRequest): Promise<SwitchNote[]>
  /** Builds and starts the base's app ahead of the first scenario. Never fails: that scenario will. */
  expectScenarios(): void
  runScenarios(changes: readonly Change[], scenarios: Scenario[]): Promise<ScenarioResult[]>
  /** The changed files again, after the repository's formatter and its linter's safe fixes. */
  tidy(changes: readonly Change[]): Promise<Change[]>
  /** The base's environment. */
  environment(): Promise<Environment>
  /** A few lines for a test author: the runner, which files it collects in which environment, and what tests may import. */
  testSetup(): Promise<string>
  /** Packages that tests may import although the repository does not declare them, because Mergeproof brings them. */
  toolPackages(): string[]
  /** The percentage of identifiers on the base whose type is not `any`. Undefined without TypeScript. */
  typeCoverage(): Promise<number | undefined>
  /** Loads each of the base's routes, and says why some do not come up. Only for an app whose render gate can run. */
  surveyPages(): Promise<{ reached: number; missed: string[] }>
  close(): Promise<void>
}
