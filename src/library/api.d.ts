// The library's public types. They import nothing, so they suit any tsconfig. index.ts is checked against them.

export interface InRepository {
  /** A folder in the repository. Default: the working directory. */
  repo?: string
}

/** The ticket's own words (Markdown, JSON or a sentence), or its file. A string is never taken for a path. */
export type TicketInput = string | { file: string }

export interface Checking extends InRepository {
  /** Any ref. Default: HEAD. */
  base?: string
  /** Gates or pre-flight codes that may fail. */
  waive?: string[]
  sandbox?: string
  signal?: AbortSignal
  /** Told of each step, in one line for a person. */
  onProgress?(text: string): void
}

export interface RunOptions extends Checking {
  ticket: TicketInput
  /** The branch to make. Default: a new name from the ticket's title. */
  branch?: string
  /** As `--model`, with the same default. */
  model?: string
  roleModels?: Partial<Record<'planner' | 'contract' | 'backend' | 'frontend' | 'tester' | 'repairer' | 'arbiter' | 'migrator', string>>
  baseUrl?: string
  /** Default: 0.50. */
  maxCostUsd?: number
  maxTokens?: number
  /** USD per million tokens, for a model with no listed price. */
  price?: { input: number; output: number }
  /** Packages that may be added although the ticket does not name them. */
  allowedPackages?: string[]
}

export interface RunResult {
  id: string
  status: 'shipped' | 'escalated' | 'rejected' | 'cancelled'
  title: string
  /** Null unless the run shipped. */
  branch: string | null
  commit?: string
  repairs: number
  /** `costUsd` is null when the model's price is unknown. */
  usage: { inputTokens: number; outputTokens: number; costUsd: number | null }
  /** Why the run did not ship. */
  message?: string
  /** What a rejected ticket must answer. */
  questions?: string[]
  /** Why a person should look before a shipped change is merged. */
  draft?: string[]
  /** The Markdown file with the proof or the hand-over. */
  report: string | null
}

/**
 * Turns a ticket into a verified branch. A run that is aborted resolves as `cancelled`.
 * @example const { status, branch } = await run({ ticket: { file: 'ticket.md' }, repo: '../shop' })
 */
export function run(options: RunOptions): Promise<RunResult>

export interface VerifyOptions extends Checking {
  /** Check only the tests and routes that the change affects. */
  quick?: boolean
}

export interface Diagnostic {
  gate: string
  code: string
  /** Relative to the repository's root. */
  path: string | null
  line: number | null
  column?: number
  message: string
}

export interface VerifyResult {
  /** True only if no gate failed, none is unverified, and something was checked. */
  ok: boolean
  level: 'quick' | 'full'
  /** The back end that ran the gates. */
  sandbox?: string
  base: string
  changed: string[]
  gates: { name: string; status: 'passed' | 'failed' | 'not-applicable' | 'waived' | 'unverified'; ms: number; summary: string }[]
  /** What the change introduces. */
  diagnostics: Diagnostic[]
  /** Not held against it: already on the base, or waived. */
  reported: Diagnostic[]
  waivers: string[]
}

/**
 * Judges the working tree, new files included, against a base commit. Needs no model.
 * @example const { ok, diagnostics } = await verify({ base: 'main', quick: true })
 */
export function verify(options?: VerifyOptions): Promise<VerifyResult>

export interface ApplyOptions extends InRepository {
  /** SEARCH/REPLACE blocks. */
  edits: string
  /** Return the diff and write nothing. */
  dryRun?: boolean
}

export interface ApplyResult {
  ok: boolean
  errors: { code: string; path: string | null; message: string }[]
  files: { path: string; action: 'create' | 'edit' | 'delete' | 'rename'; from?: string }[]
  diff?: string
}

/**
 * Applies edits to the working tree, whole or not at all.
 * @example const { ok, errors } = await apply({ edits: reply })
 */
export function apply(options: ApplyOptions): Promise<ApplyResult>

export interface ContextOptions extends InRepository {
  ticket: TicketInput
}

export interface ContextResult {
  text: string
  tokens: number
  /** Best first. `shown` says how much of each file `text` holds. */
  files: { path: string; score: number; shown: 'whole' | 'excerpt' | 'name' }[]
}

/**
 * The ranked map and source that the planner would be shown. Needs no model and no install.
 * @example const { files } = await context({ ticket: 'Archived projects still show in the sidebar' })
 */
export function context(options: ContextOptions): Promise<ContextResult>
