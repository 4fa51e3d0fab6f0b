import type { Diagnostic } from '../../core/diagnostic.ts'
import type { Verdict } from '../../core/verdict.ts'
import { version } from '../../core/version.ts'

function toResult({ gate, code, path, line, column, message, test, route }: Diagnostic, level: 'error' | 'note') {
  const artifactLocation = { uri: path?.split('/').map(encodeURIComponent).join('/') ?? '.', uriBaseId: '%SRCROOT%' }
  return {
    ruleId: `${gate}/${code}`,
    level,
    message: { text: [route, test, message].filter(Boolean).join(': ') },
    // Code scanning refuses a result with no location, so one that belongs to no file points at the repository.
    locations: [{ physicalLocation: { artifactLocation, ...(line && { region: { startLine: line, startColumn: column || undefined } }) } }],
  }
}

/** SARIF 2.1.0. A gate that could not run is a failed invocation, so that no reader takes an empty list for a pass. */
export function toSarif({ gates, diagnostics, reported }: Verdict): string {
  const results = [...diagnostics.map((finding) => toResult(finding, 'error')), ...reported.map((finding) => toResult(finding, 'note'))]
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({ id }))
  const toolExecutionNotifications = gates
    .filter(({ status }) => status === 'unverified' || status === 'waived')
    .map(({ name, status, summary }) => ({ level: status === 'waived' ? 'warning' : 'error', message: { text: `${name} is ${status}. ${summary}` } }))
  const invocation = { executionSuccessful: gates.every(({ status }) => status !== 'unverified'), toolExecutionNotifications }
  const run = { tool: { driver: { name: 'Mergeproof', version, rules } }, invocations: [invocation], results }
  return JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, null, 2)
}
