import { styleText } from 'node:util'
import { type Diagnostic, formatDiagnostic } from '../../core/diagnostic.ts'
import { plural } from '../../core/format.ts'
import type { VerifyResult } from '../../pipeline/verify.ts'
import { gateLine, indented } from './gates.ts'

const shown = { diagnostics: 50, reported: 10 }

function listOf(title: string, findings: Diagnostic[], most: number, write: (finding: Diagnostic) => string): string {
  const rest = findings.length > most ? [`… and ${findings.length - most} more. --json lists them all.`] : []
  return findings.length ? [styleText('bold', title), ...[...findings.slice(0, most).map(write), ...rest].map((text) => `  ${indented(text)}`)].join('\n') : ''
}

function withPlaces(finding: Diagnostic): string {
  const frames = finding.frames?.filter(({ path }) => path !== finding.path).map(({ path, line }) => `at ${path}:${line}`) ?? []
  return [formatDiagnostic(finding), ...frames].join('\n')
}

export function conclusionOf({ ok, level, gates, diagnostics, changed, base }: VerifyResult): string {
  const unverified = gates.filter(({ status }) => status === 'unverified').map(({ name }) => name)
  const reasons = [diagnostics.length && plural(diagnostics.length, 'new finding'), unverified.length && `${unverified.join(', ')} could not run`].filter(Boolean)
  const outcome = ok ? `Passed the ${level === 'quick' ? 'quick pass' : 'full proof'}.` : `Not passed: ${reasons.join('; ') || 'no gate had anything to check'}.`
  const commit = base.slice(0, 10)
  return changed.length
    ? `${outcome} ${plural(changed.length, 'file')} changed since ${commit}.`
    : `${outcome} The change is empty: the working tree is the same as ${commit}. To judge commits, name what came before them with --base.`
}

export function toText(result: VerifyResult): string {
  const { ok, gates, diagnostics, reported, waivers, coverage, sandbox } = result
  const facts = [coverage && `Line coverage: ${coverage.base}% on the base, ${coverage.change}% with the change.`, waivers.length && `Waivers: ${waivers.join(', ')}.`, sandbox && `Sandbox: ${sandbox}.`]
  return [
    gates.map(gateLine).join('\n'),
    listOf('Introduced by the change', diagnostics, shown.diagnostics, withPlaces),
    listOf('Not held against it: already on the base, tolerated or waived', reported, shown.reported, (finding) => formatDiagnostic(finding).split('\n')[0]!),
    [...facts, styleText(['bold', ok ? 'green' : 'red'], conclusionOf(result))].filter(Boolean).join('\n'),
  ].filter(Boolean).join('\n\n')
}
