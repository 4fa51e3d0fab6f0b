import { type Diagnostic, formatDiagnostic } from '../core/diagnostic.ts'
import type { Plan, Target } from '../core/plan.ts'
import type { Ticket } from '../core/ticket.ts'
import { diagnosticsShown } from './limits.ts'
import { bullets, section } from './prompts.ts'
import type { Fault } from './types.ts'

const labelled = (label: string, items: readonly string[]) => items.length > 0 && `${label}: ${items.join(', ')}`

export function describeAttachments({ attachments }: Ticket): string {
  return attachments.map(({ name, kind, text }) => section(`Attached ${kind}: ${name}`, text)).join('\n\n')
}

export function describeTicket({ title, body, criteria }: Ticket): string {
  // A criterion that the body holds word for word is numbered in place, so that it is paid for once.
  let text = body
  const apart = criteria.flatMap((criterion, index) => {
    const numbered = `(C${index + 1}) ${criterion}`
    if (text.split(criterion).length !== 2) return numbered
    text = text.replace(criterion, () => numbered)
    return []
  })
  return section('Ticket', '<ticket>', title, text !== title && text, bullets(apart), '</ticket>')
}

function describeTarget({ action, path, purpose, exports, mustCall, ssr }: Target): string {
  return [`${action} ${path}: ${purpose}`, labelled('Exports', exports), labelled('Must call', mustCall), labelled('SSR', ssr)].filter(Boolean).join(' ')
}

export function describePlan(plan: Plan, { proofs = false } = {}): string {
  const criteria = plan.criteria.map(({ id, text, proof, kept }) => `${id}${proofs ? ` (${proof})` : ''}${kept ? ' (kept)' : ''}: ${text}`)
  const list = (label: string, items: string[]) => items.length > 0 && `${label}:\n${bullets(items)}`
  return section(
    `Plan: ${plan.title}`,
    plan.summary,
    list('Criteria', criteria),
    list('Edge cases', plan.edgeCases),
    list('Agreed names', plan.names),
    list('Targets', plan.targets.map(describeTarget)),
  )
}

export function describeDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const shown = diagnostics.slice(0, diagnosticsShown)
  const lines = shown.map((diagnostic, index) => {
    const frames = diagnostic.frames?.map(({ path, line }) => `\n   at ${path}:${line}`) ?? []
    return `${index + 1}. ${formatDiagnostic(diagnostic)}${frames.join('')}`
  })
  const definitions = new Set(shown.flatMap(({ definitions = [] }) => definitions.map(({ path, text }) => `// ${path}\n${text}`)))
  const more = diagnostics.length - shown.length
  return [...lines, ...(more > 0 ? [`and ${more} more`] : []), ...definitions].join('\n')
}

export function describeFault({ diagnostics, note, refusal }: Fault): string[] {
  return [
    section('Diagnostics to mend', describeDiagnostics(diagnostics), note),
    refusal
      ? section('Your last reply was refused, and none of it was applied. Answer again in full', `<reply>\n${refusal.reply}\n</reply>`, describeDiagnostics(refusal.diagnostics))
      : '',
  ]
}
