/** Bad usage, ticket or set-up: the user can mend it, and the message says how. Commands exit with 2. */
export class UserError extends Error {
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export type EscalationReason = 'repairs' | 'budget' | 'deadline' | 'set-up' | 'model' | 'unverified' | 'internal'

/** Ends a run with a hand-over to a person. */
export class Escalation extends Error {
  readonly reason: EscalationReason

  constructor(reason: EscalationReason, message: string, options?: ErrorOptions) {
    super(message, options)
    this.reason = reason
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
