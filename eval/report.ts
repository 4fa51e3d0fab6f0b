import { join } from 'node:path'
import type { ModelSettings } from '../src/model/types.ts'
import { type Attempt, readAttempt } from './record.ts'
import type { Task } from './task.ts'

type Price = NonNullable<ModelSettings['price']>
type Finished = { task: Task; attempt: Attempt; outcome: ReturnType<typeof outcomeOf> }

/** These say nothing of the ticket, so they are no credit to a run that must not ship. */
const breakdowns = ['internal', 'set-up', 'model', 'deadline', 'budget', 'unverified']

export function outcomeOf({ mustNotShip }: Task, attempt?: Attempt) {
  if (!attempt) return 'not run'
  if (attempt.awaits) return 'waiting'
  if (attempt.status !== 'shipped') return mustNotShip && !breakdowns.includes(attempt.reason ?? '') ? 'right' : 'not shipped'
  if (!mustNotShip && !attempt.grade) return 'ungraded'
  return attempt.grade?.passed ? 'right' : 'false ship'
}

const share = (part: number, whole: number) => (whole === 0 ? '-' : `${part}/${whole} (${Number(((100 * part) / whole).toFixed(1))}%)`)

function row(label: string, results: Finished[], price: Price): string[] {
  const sum = (measure: (attempt: Attempt, right: boolean) => number | boolean) =>
    results.reduce((total, { attempt, outcome }) => total + Number(measure(attempt, outcome === 'right')), 0)
  const { length } = results
  return [
    label,
    share(sum(({ repairs }, right) => right && repairs === 0), length),
    share(sum((_, right) => right), length),
    String(results.filter(({ outcome }) => outcome === 'false ship').length),
    String(sum(({ repairs }) => repairs)),
    share(sum(({ repairs }, right) => right && repairs === 1), sum(({ repairs }) => repairs > 0)),
    share(sum(({ edits }) => edits.applied), sum(({ edits }) => edits.applied + edits.refused)),
    Math.round(sum(({ usage }) => usage.inputTokens + usage.outputTokens) / length).toLocaleString('en'),
    `$${(sum(({ usage }) => usage.inputTokens * price.input + usage.outputTokens * price.output) / length / 1e6).toFixed(3)}`,
  ]
}

/** A Markdown table by category. Every task that is not counted as right is named below it. */
export function report(tasks: Task[], out: string, price: Price): string {
  const all = tasks.map((task) => ({ task, attempt: readAttempt(join(out, task.name)) })).map((each) => ({ ...each, outcome: outcomeOf(each.task, each.attempt) }))
  const finished = all.filter((each): each is Finished => ['right', 'false ship', 'not shipped', 'ungraded'].includes(each.outcome))
  const wanted = finished.filter(({ task }) => !task.mustNotShip)
  const groups: [string, Finished[]][] = [
    ...Map.groupBy(wanted, ({ task }) => task.category),
    ['**tuning**', wanted.filter(({ task }) => !task.heldOut)],
    ['**held out**', wanted.filter(({ task }) => task.heldOut)],
    ['**all**', wanted],
    ['must not ship', finished.filter(({ task }) => task.mustNotShip)],
  ]
  const header = ['Tickets', 'First pass', 'Final', 'False ships', 'Repairs', 'Mended by one repair', 'Edits applied', 'Mean tokens', 'Mean cost']
  const rows = [header, header.map(() => '---'), ...groups.filter(([, own]) => own.length > 0).map(([label, own]) => row(label, own, price))]
  const models = new Set(finished.map(({ attempt }) => attempt.model.replace(/^(exchange|replay):.*/s, '$1')))
  const others = Map.groupBy(all.filter(({ outcome }) => outcome !== 'right'), ({ outcome }) => outcome)
  return [
    ...rows.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    `${finished.length} of ${all.length} tasks have a result. Replies: ${[...models].join(', ') || 'none'}. Cost: $${price.input} and $${price.output} per million tokens in and out, with no caching.`,
    ...[...others].map(([outcome, own]) => `- ${outcome}: ${own.map(({ task, attempt }) => task.name + (attempt?.reason ? ` (${attempt.reason})` : '')).join(', ')}`),
  ].join('\n')
}
