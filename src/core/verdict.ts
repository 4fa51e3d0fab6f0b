import type { Diagnostic, GateName } from './diagnostic.ts'
import type { ScenarioResult } from './scenario.ts'

export type Level = 'quick' | 'full'
export type GateStatus = 'passed' | 'failed' | 'not-applicable' | 'waived' | 'unverified'

export interface GateResult {
  name: GateName | 'preflight'
  status: GateStatus
  ms: number
  /** What was checked and with which tool, or why nothing was. */
  summary: string
}

export interface TestResult {
  path: string
  /** Suite titles and the test's own, joined by ` > `. */
  title: string
  status: 'passed' | 'failed' | 'skipped'
  /** For a failure: the error's class (`AssertionError`) and its message. */
  error?: { name: string; message: string }
}

export interface Verdict {
  /** True only if no gate failed, none is unverified, and something was checked. */
  ok: boolean
  level: Level
  /** The back end that ran the gates. A stored verdict may lack it. */
  sandbox?: string
  gates: GateResult[]
  /** What the change introduces. Each one fails its gate. */
  diagnostics: Diagnostic[]
  /** Shown but not held against the change: findings of the base, tests that are flaky there, waived findings. */
  reported: Diagnostic[]
  waivers: string[]
  tests: TestResult[]
  scenarios: ScenarioResult[]
  /** Percent of lines covered, and their number. */
  coverage?: { base: number; change: number; covered?: { base: number; change: number } }
  /** If that was asked for: the URLs that read exactly as on the base. */
  samePages?: string[]
  /** PNG files on the host. */
  screenshots: { route: string; before?: string; after: string }[]
}
