import { styleText } from 'node:util'
import { shellWord } from '../../core/format.ts'
import { reportFile } from '../../pipeline/context.ts'
import type { RunSummary } from '../../pipeline/summary.ts'
import type { Outcome } from '../command.ts'
import { printable } from '../terminal.ts'
import { describeSpending } from '../../pipeline/board.ts'

const tones = { shipped: 'green', escalated: 'yellow', rejected: 'yellow', cancelled: 'yellow', interrupted: 'yellow', running: 'cyan' } as const

export const paintStatus = (status: RunSummary['status'], text: string = status): string => styleText(tones[status], text)

function nextSteps(run: RunSummary): [string, string][] {
  const { id, repo, branch, base, resumable, status } = run
  const report = reportFile(run)
  const git = repo === process.cwd() ? 'git' : `git -C ${shellWord(repo)}`
  const steps: (false | null | [string, string])[] = [
    branch !== null && ['Review', run.pullRequest?.url ?? `${git} diff ${base.slice(0, 12)} ${shellWord(branch)}`],
    report !== null && [branch ? 'Proof' : 'Hand-over', report],
    branch !== null && ['Audit', `mergeproof audit ${id}`],
    resumable && status !== 'running' && ['Go on', `mergeproof resume ${id}`],
  ]
  return steps.filter((step) => Array.isArray(step))
}

export function describeRun(run: RunSummary): string {
  const { status, branch, reason, message, questions = [], draft = [] } = run
  const headline = branch ? `Shipped to ${printable(branch)}` : `${status[0]!.toUpperCase()}${status.slice(1)}${reason ? ` (${reason})` : ''}`
  const details = [message, ...questions.map((question) => `? ${question}`), ...draft.map((why) => `Draft: ${why}`)].flatMap((line) => (line ? printable(line) : []))
  return [
    '',
    `${styleText('bold', paintStatus(status, headline))}  ${styleText('dim', describeSpending(run, run.ms))}`,
    ...details,
    '',
    ...nextSteps(run).map(([label, step]) => `  ${styleText('dim', label.padEnd(10))}${printable(step)}`),
  ].join('\n')
}

export const runJson = (run: RunSummary): RunSummary & { report: string | null } => ({ ...run, report: reportFile(run) })

export function runOutcome(run: RunSummary, wantsPullRequest = false): Outcome {
  const isDone = run.status === 'shipped' && (!wantsPullRequest || run.pullRequest)
  return { exit: isDone ? 0 : run.status === 'rejected' ? 2 : 1, json: runJson(run), text: describeRun(run) }
}
