export const gateNames = ['lint', 'types', 'tests', 'render'] as const
export type GateName = (typeof gateNames)[number]

/** One finding, in one shape from every checker to the repair prompt, the terminal and the pull request. */
export interface Diagnostic {
  gate: GateName | 'preflight' | 'edit' | 'proof'
  /** The tool's own code (`TS2322`, `vue/no-v-html`) or ours (`undeclared-import`). */
  code: string
  /** Relative to the repository's root, with `/`. Null when the finding belongs to no file. */
  path: string | null
  /** Lines and columns count from 1. */
  line: number | null
  column?: number
  /** Never holds a test's source: implementers read it. */
  message: string
  /** The full title of the test that failed. `path` is then the test's file. */
  test?: string
  /** Places in the repository that a stack trace names, innermost first. */
  frames?: { path: string; line: number }[]
  /** The URL that was being rendered. */
  route?: string
  /** Definitions of the types that the message names. */
  definitions?: { name: string; path: string; line: number; text: string }[]
}

export function formatDiagnostic({ gate, code, path, line, column, message, test, route }: Diagnostic): string {
  const place = [path, line, line && column].filter(Boolean).join(':')
  return [place, `[${gate} ${code}]`, route, test && `"${test}":`, message].filter(Boolean).join(' ')
}
