import type { VerifyResult } from '../../pipeline/verify.ts'
import { printable } from '../terminal.ts'
import { conclusionOf } from './text.ts'

function command(level: string, fields: Record<string, string | number | null | undefined>, message: string): string {
  const properties = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}=${printable(String(value)).replace(/[%\n:,]/g, encodeURIComponent)}` : []))
  return `::${level} ${properties.join(',')}::${printable(message).replace(/[%\n]/g, encodeURIComponent)}`
}

/** Workflow commands, which GitHub Actions turns into annotations. */
export function toGithub(result: VerifyResult): string {
  const findings = result.diagnostics.map(({ gate, code, path, line, column, message, test, route }) =>
    command('error', { title: `${gate} ${code}`, file: path, line, col: column }, [route, test, message].filter(Boolean).join(': ')),
  )
  const gates = result.gates
    .filter(({ status }) => status === 'unverified' || status === 'waived')
    .map(({ name, status, summary }) => command(status === 'waived' ? 'warning' : 'error', { title: `${name} ${status}` }, summary))
  return [...findings, ...gates, command(result.ok ? 'notice' : 'error', { title: 'Mergeproof' }, conclusionOf(result))].join('\n')
}
