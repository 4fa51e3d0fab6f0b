import type { JSONSchema7 } from '@ai-sdk/provider'
import { Escalation } from '../core/errors.ts'
import { sha256 } from '../core/hash.ts'
import { redact } from '../core/redact.ts'
import { countTokens } from '../core/tokens.ts'
import { strictSchema } from './schema.ts'
import type { ModelRequest, Role } from './types.ts'

/** A request as it leaves the process: redacted, with its schema as JSON. */
export interface Prompt {
  /** `planner-1`: names the call in the ledger and in files. */
  name: string
  role: Role
  system: string
  parts: string[]
  schema?: JSONSchema7
  hash: string
  tokens: number
}

export interface Tokens {
  /** Cache reads and writes included. */
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export interface Answer {
  text: string
  end: 'whole' | 'cut-off' | 'declined' | 'broken'
  tokens: Partial<Tokens>
}

/** USD for these tokens, or null when the price is unknown. */
export type Pricer = (tokens: Tokens) => number | null

export type Notify = (text: string) => void

/** Where replies come from. It makes one attempt; budgets, retries and records are its caller's. */
export interface Source {
  model: string
  price: Pricer
  outputTokens: number
  send(prompt: Prompt, options: { outputTokens: number; signal?: AbortSignal }): Promise<Answer>
  /** True when a failed attempt cannot have cost anything. */
  offline?: boolean
  /** True when a schema becomes a grammar, and adds no tokens. */
  freeSchema?: boolean
}

/** An attempt that got no answer. */
export class Failure extends Escalation {
  /** `refused`: the server did no work. `waitMs` is what it asked for. */
  readonly facts: { refused: boolean; retry: boolean; waitMs?: number }

  constructor(message: string, facts: Failure['facts']) {
    super('model', message)
    this.facts = facts
  }
}

export function promptOf(request: ModelRequest, { freeSchema }: Pick<Source, 'freeSchema'>): Prompt {
  const system = redact(request.system)
  const parts = request.parts.filter((part) => part.trim()).map(redact)
  const schema = request.schema && strictSchema(request.schema)
  const sent = request.spelledOut && !freeSchema ? undefined : schema
  const textWith = (format?: JSONSchema7) => [system, ...parts, format ? JSON.stringify(format) : ''].join('\n\n')
  // The hash is the same for every source, so that any recording can be replayed.
  return { name: `${request.role}-${request.call}`, role: request.role, system, parts, schema: sent, hash: sha256(textWith(schema)), tokens: countTokens(textWith(sent)) }
}
