import type { z } from 'zod'

export const roles = ['planner', 'contract', 'backend', 'frontend', 'tester', 'repairer', 'arbiter', 'migrator'] as const
export type Role = (typeof roles)[number]

export interface ModelRequest {
  role: Role
  /** This role's calls in this run, counted from 1. With the role, it names a recording. */
  call: number
  /** The role's instructions. */
  system: string
  /** The rest of the prompt, most stable part first. */
  parts: string[]
  /** For constrained decoding. The caller still parses the reply's text. */
  schema?: z.ZodType
  /** The prompt spells out the format, so the schema goes only to a source that does not charge for it. */
  spelledOut?: boolean
  signal?: AbortSignal
}

export interface Usage {
  /** Cached tokens included. */
  inputTokens: number
  outputTokens: number
  cachedTokens: number
  /** Null when the model's price is unknown. */
  costUsd: number | null
}

/** One paid attempt at a request. */
export interface Charge {
  /** Unique in the run. A later charge with the same id settles an earlier reservation. */
  id: string
  role: Role
  model: string
  usage: Usage
  /** False for the reservation made before a call. One that is never settled stays spent. */
  settled: boolean
  /** The whole reply, if this attempt got one. */
  reply?: string
}

/** The durable record of a run's spending, which outlives a crash. */
export interface Ledger {
  /** The latest charge for each id. */
  charges(): Charge[]
  record(charge: Charge): Promise<void>
}

export interface ModelSettings {
  /** `anthropic/NAME`, `openai/NAME`, `google/NAME`, `local/NAME`, `exchange:DIR` or `replay:DIR`. */
  model: string
  roleModels?: Partial<Record<Role, string>>
  baseUrl?: string
  recordDir?: string
  maxCostUsd: number
  /** The cap on all tokens. Without it, a default cap holds for models whose price is unknown. */
  maxTokens?: number
  /** USD per million tokens, for models that the price list lacks. */
  price?: { input: number; output: number }
}

export interface Models {
  /**
   * The whole text of the reply. A reply that the ledger already holds is returned without a call.
   * Throws an `Escalation` (budget or model) when there is none to be had.
   */
  ask(request: ModelRequest): Promise<string>
}
