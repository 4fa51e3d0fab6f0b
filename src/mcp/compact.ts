import { formatDiagnostic } from '../core/diagnostic.ts'
import type { SymbolReport } from '../pipeline/explore.ts'
import type { RunSummary } from '../pipeline/summary.ts'
import type { VerifyResult } from '../pipeline/verify.ts'

const most = { items: 20, definitions: 5, characters: 1000 }

function few(items: string[]): string[] {
  const shown = items.slice(0, most.items).map((item) => (item.length > most.characters ? `${item.slice(0, most.characters)}…` : item))
  return items.length > most.items ? [...shown, `… and ${items.length - most.items} more`] : shown
}

export function compactSymbols(reports: SymbolReport[]): string {
  const described = reports.slice(0, most.definitions).map(({ name, kind, path, line, definition, callers, blastRadius }) => {
    const list = (title: string, items: string[]) => (items.length > 0 ? [`${title}:`, ...few(items)].join('\n  ') : `${title}: none`)
    return [
      `${kind} ${name} at ${path}:${line}`,
      definition,
      list('Used by', callers.map((caller) => `${caller.path}:${caller.line} ${caller.kind}${caller.symbol ? ` in ${caller.symbol}` : ''}`)),
      list('Tests that a change can affect', blastRadius.tests),
      list('Pages that a change can affect', blastRadius.pages),
      ...(blastRadius.everything ? ['A change to this file can affect the whole app.'] : []),
    ].join('\n')
  })
  const others = reports.slice(most.definitions).map(({ path, line }) => `${path}:${line}`)
  return [...described, ...(others.length > 0 ? [`Also declared at ${few(others).join(', ')}`] : [])].join('\n\n')
}

export function compactVerdict({ ok, level, changed, gates, diagnostics, reported, waivers }: VerifyResult) {
  return {
    ok,
    level,
    changedFiles: changed.length,
    gates: Object.fromEntries(gates.map(({ name, status, summary }) => [name, status === 'unverified' ? `${status}: ${few([summary])[0]}` : status])),
    diagnostics: few(diagnostics.map((finding) => [formatDiagnostic(finding), ...(finding.frames ?? []).slice(0, 1).map(({ path, line }) => `at ${path}:${line}`)].join('\n'))),
    notHeldAgainst: reported.length,
    ...(waivers.length > 0 && { waivers }),
    ...(changed.length === 0 && { note: 'The change is empty. To judge commits, name what came before them in `base`.' }),
  }
}

export function compactRun({ id, status, branch, repairs, usage, message, questions, draft }: RunSummary) {
  return { ok: status === 'shipped', id, status, branch, repairs, usage, message, questions, draft }
}
