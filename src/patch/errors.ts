export type EditCode =
  | 'no-edits'
  | 'too-large'
  | 'unclosed-block'
  | 'malformed-block'
  | 'ambiguous-divider'
  | 'missing-path'
  | 'missing-block'
  | 'unsafe-path'
  | 'symlink'
  | 'file-not-found'
  | 'file-exists'
  | 'not-utf8'
  | 'no-match'
  | 'ambiguous-match'
  | 'node-not-found'
  | 'ambiguous-node'
  | 'rewrite'
  | 'elision'
  | 'redacted'
  | 'syntax-error'

export interface EditError {
  code: EditCode
  /** Null when the fault belongs to no file. */
  path: string | null
  /** Says how to mend the edit, with the lines of the file that it concerns. */
  message: string
}

/** Ends the work on one file. `applyEdits` returns it as an `EditError`. */
export class Refusal extends Error {
  readonly code: EditCode

  constructor(code: EditCode, message: string) {
    super(message)
    this.code = code
  }
}
