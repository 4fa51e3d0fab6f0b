import { join } from 'node:path'
import { stringify } from 'yaml'
import { formatDiagnostic } from '../core/diagnostic.ts'
import { shellWord } from '../core/format.ts'
import type { Plan } from '../core/plan.ts'
import type { Scenario } from '../core/scenario.ts'
import { costTable } from './cost.ts'
import { toJson, writeReports } from './files.ts'
import { document, fenced, inert, list } from '../core/markdown.ts'
import type { Attempt, RunFacts } from './types.ts'

interface Packet {
  run: RunFacts
  plan?: Plan
  attempts: Attempt[]
  scenarios: Scenario[]
  patch: string
}

function handOverNote(dir: string, { run, plan, attempts, patch }: Packet): string {
  const { questions = [] } = run
  return document(
    `# Not shipped (${run.status}): ${inert(run.title)}`,
    run.message && fenced(run.message),
    questions.length > 0 && `## Questions\n\n${list(questions)}`,
    run.resumable && `Once the cause is gone, \`mergeproof resume ${run.id}\` goes on from here.`,
    patch && `## Picking it up\n\nThe last attempt is **not proven**. To go on from it by hand:`,
    patch && fenced(`git switch -c pick-up-${run.id} ${run.base}\ngit apply ${shellWord(join(dir, 'change.patch'))}\nmergeproof verify`, 'sh'),
    plan && `## Plan\n\n${inert(plan.summary)}\n\n${list(plan.criteria.map(({ id, text }) => `${id}: ${text}`))}`,
    ...attempts.map(({ diagnostics }, index) => `## Attempt ${index + 1}\n\n${fenced(diagnostics.map(formatDiagnostic).join('\n'))}`),
    '## Cost',
    costTable(run),
  )
}

/** All that a person needs to take over a run that did not ship. */
export function writePacket(dir: string, packet: Packet): Promise<void> {
  const { plan, attempts, scenarios, patch } = packet
  return writeReports(dir, {
    'hand-over.md': handOverNote(dir, packet),
    'plan.json': plan && toJson(plan),
    'change.patch': patch,
    'scenarios.yaml': scenarios.length > 0 ? stringify(scenarios) : undefined,
    ...Object.fromEntries(
      attempts.flatMap(({ diff, diagnostics }, index) => [
        [`attempt-${index + 1}.diff`, diff],
        [`attempt-${index + 1}.json`, toJson({ version: 1, diagnostics })],
      ]),
    ),
  })
}
