import type { Diagnostic } from '../core/diagnostic.ts'
import { locks } from './rules/locks.ts'
import { undeclaredImports } from './rules/undeclared-imports.ts'
import { Source } from './source.ts'
import type { FilePair, PreflightInput, Rule } from './types.ts'

export { preflightCodes } from './codes.ts'

const rules: Rule[] = [
  locks,
  undeclaredImports,
]

function pairFiles({ before, after, changes }: PreflightInput): FilePair[] {
  const renamed = new Set(changes.map(({ renamedFrom }) => renamedFrom))
  return changes.flatMap(({ path, content, renamedFrom = path }) => {
    if (!content && renamed.has(path)) return []
    return { before: before.tree.mode(renamedFrom) && new Source(before, renamedFrom), after: content ? new Source(after, path) : undefined }
  })
}

/** What a patch introduces against the rules. It reads syntax trees and the graph, and runs none of the repository's code. */
export function preflight(input: PreflightInput): Diagnostic[] {
  const patch = { ...input, files: pairFiles(input) }
  const findings = new Map(rules.flatMap((rule) => rule(patch)).map((finding) => [JSON.stringify(finding), finding]))
  return [...findings.values()]
    .map((finding): Diagnostic => ({ gate: 'preflight', ...finding }))
    .sort((a, b) => (a.path ?? '').localeCompare(b.path ?? '') || (a.line ?? 0) - (b.line ?? 0))
}
