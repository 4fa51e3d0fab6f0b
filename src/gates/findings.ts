import type { Diagnostic, GateName } from '../core/diagnostic.ts'
import type { Finding } from '../toolchains/findings.ts'
import { Crash } from '../toolchains/workbench.ts'
import { type Comparison, compareFindings } from './baseline.ts'
import type { GateInput, GateOutcome } from './gate.ts'

export const claim = (gate: GateName, findings: Finding[]): Diagnostic[] => findings.map(({ tolerated: _tolerated, ...finding }) => ({ gate, ...finding }))

export const mustFixPaths = ({ request }: GateInput, gate: GateName): string[] => request.mustFix?.filter((fix) => fix.gate === gate).map(({ path }) => path) ?? []

/** Compares a checker's findings with the base's, which are only worked out if there is something to excuse. */
export async function judge(input: GateInput, gate: GateName, findings: Finding[], onBase: () => Promise<Finding[]>): Promise<Comparison> {
  const mustGo = ({ path, code }: Finding) => input.request.mustFix?.some((fix) => fix.gate === gate && fix.path === path && fix.code === code)
  const { errors = [], warnings = [] } = Object.groupBy(findings, (finding) => (finding.tolerated && !mustGo(finding) ? 'warnings' : 'errors'))
  const { diagnostics, reported } = compareFindings(input, errors.length ? claim(gate, await onBase()) : [], claim(gate, errors))
  return { diagnostics, reported: [...reported, ...claim(gate, warnings)] }
}

/** A crash is the change's doing, and so something to repair, if the same work succeeds on the base. Otherwise the gate cannot run. */
export async function blameChange(gate: GateName, error: unknown, onBase: () => Promise<unknown>): Promise<GateOutcome> {
  if (!(error instanceof Crash)) throw error
  await onBase()
  const message = `This works on the base, but with the change ${error.message}`
  return { status: 'checked', summary: 'The change stops the tool from finishing.', diagnostics: [{ gate, code: 'tool-broken', path: null, line: null, message }] }
}
