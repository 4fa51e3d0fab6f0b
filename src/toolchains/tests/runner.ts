import type { Diagnostic } from '../../core/diagnostic.ts'
import type { TestResult } from '../../core/verdict.ts'
import type { Finding } from '../findings.ts'
import type { Workbench } from '../workbench.ts'

export type TestOutcome = TestResult & Pick<Diagnostic, 'frames'>

/** By the words of Vitest, Jest, Node's runner, pytest-timeout and the waiting helpers of testing libraries. */
export const isTimeOut = (message = ''): boolean => /timed out|exceeded timeout|\btimeout (of )?\(?>?\d/i.test(message)

export interface SuiteRun {
  /** The test files that the runner took up. */
  files: string[]
  tests: TestOutcome[]
  /** Files that could not be loaded, and errors outside any test. */
  problems: Finding[]
  lines?: { covered: number; total: number }
  /** True if the runner gave an exit code and no report. */
  opaque?: boolean
}

export interface Selection {
  /** Every test if absent. A runner may run more than these. */
  files?: string[]
  coverage?: boolean
}

export interface Runner {
  name: string
  /** The package whose version is the runner's. */
  package?: string
  run(bench: Workbench, dir: string, selection: Selection): Promise<SuiteRun>
  /** For a test author: which files are collected, and how they run. */
  describe(bench: Workbench, dir: string): Promise<string[]>
}

/** What a runner's report is turned into first. Paths are the box's. */
export interface RawError {
  name?: string
  message: string
  stack?: string
  expected?: string
  actual?: string
}

export interface RawRun {
  files: { path: string; errors: RawError[]; tests: { title: string; status: TestResult['status']; error?: RawError }[] }[]
  errors: (RawError & { path?: string })[]
  lines?: SuiteRun['lines']
}
