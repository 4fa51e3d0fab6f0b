import { join } from 'node:path'
import { promptText, section } from '../src/agents/prompts.ts'
import { modelSettings } from '../src/cli/model-flags.ts'
import { selectContext } from '../src/graph/context.ts'
import { houseRules } from '../src/graph/house-rules.ts'
import { quoteFile, showableText } from '../src/graph/text.ts'
import { createModels } from '../src/model/models.ts'
import type { Charge } from '../src/model/types.ts'
import { totalUsage } from '../src/model/usage.ts'
import { applyEdits } from '../src/patch/apply.ts'
import type { Base } from '../src/pipeline/base.ts'
import { loadTicket } from '../src/ticket/load.ts'
import { indexProject } from '../src/toolchains/index-project.ts'
import type { ModelFlags } from './attempt.ts'
import { withGenerated } from './grade.ts'
import type { Attempt } from './record.ts'
import { watchExchange } from './replies.ts'
import { overlay, type Task } from './task.ts'

const rankedFiles = 8
const brief = 'Carry out the ticket in this repository, in one reply. Migrations are generated for you. If it cannot or should not be done, say why and make no edit.'

/** Every file that the reference changes, and the best-ranked ones, whole and in no telling order. */
async function promptFor(task: Task, { snapshot, project }: Base): Promise<string[]> {
  const ticket = await loadTicket(join(task.dir, 'ticket.md'))
  const ranked = selectContext(indexProject(snapshot, project), ticket).files.slice(0, rankedFiles)
  const paths = [...new Set([...overlay(task, 'reference', snapshot), ...ranked].map(({ path }) => path))].sort()
  const files = paths.map((path) => snapshot.mode(path) && quoteFile(path, showableText(snapshot, path) ?? ''))
  return [
    section('Packages', Object.entries(project.dependencies).map((entry) => entry.join('@')).join(' ')),
    section('House rules', houseRules(snapshot, project.root)),
    section('Files', ...files),
    section('Ticket', ticket.title, ticket.body),
  ]
}

/** One call and no gates: whatever applies is shipped. */
export async function attemptInOneCall(task: Task, base: Base, flags: ModelFlags): Promise<Attempt> {
  const settings = modelSettings(flags)
  const charges = new Map<string, Charge>()
  const ledger = { charges: () => [...charges.values()], record: async (charge: Charge) => void charges.set(charge.id, charge) }
  const spent = () => ({ repairs: 0, model: settings.model, usage: totalUsage(ledger.charges()) })
  const request = { role: 'backend', call: 1, system: `${brief}\n\n${promptText('edits')}`, parts: await promptFor(task, base) } as const
  const parked = new AbortController()
  const models = await createModels({ settings, ledger, onNotice: (text) => exchange.notice(text) })
  const exchange = watchExchange(() => parked.abort(), { alone: true })
  const reply = await models.ask({ ...request, signal: parked.signal }).catch((error: unknown) => (parked.signal.aborted ? '' : Promise.reject(error))).finally(exchange.end)
  if (parked.signal.aborted) return { ...spent(), status: 'cancelled', edits: { applied: 0, refused: 0 }, awaits: exchange.end() }

  const result = applyEdits(base.snapshot, reply)
  if (!result.ok) {
    const declined = result.errors[0]!.code === 'no-edits'
    return { ...spent(), status: declined ? 'rejected' : 'escalated', edits: { applied: 0, refused: Number(!declined) }, message: result.errors[0]!.message }
  }
  const { repository, snapshot } = base
  const tree = await repository.writeTree(snapshot, await withGenerated(task, base, result.changes))
  const commit = await repository.writeCommit({ parent: snapshot.commit, tree, message: task.name })
  return { ...spent(), status: 'shipped', edits: { applied: 1, refused: 0 }, commit }
}
