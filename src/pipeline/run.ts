import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { redact } from '../core/redact.ts'
import type { Ticket } from '../core/ticket.ts'
import { createModels } from '../model/models.ts'
import { selectSandbox } from '../sandbox/select.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { openBase } from './base.ts'
import { journalVersion, type RunSettings } from './entries.ts'
import { Journal, type RunStore } from './journal.ts'
import { checkWaivers } from './judge.ts'
import { withLeases } from './lease.ts'
import { type Watcher, workOn } from './session.ts'
import type { RunSummary } from './summary.ts'

export interface RunRequest {
  ticket: Ticket
  repo: string
  /** Default: a new random id. A queue passes its own, so that a repeated job finds its run. */
  id?: string
  /** Default: HEAD. */
  base?: string
  /** The branch that a pull request would go to. Default: `base`, or the current branch. */
  baseBranch?: string
  /** Default: a new name made from the ticket's title. */
  branch?: string
  settings: Omit<RunSettings, 'sandbox'> & { sandbox?: string }
}

export const branchPrefix = 'mergeproof/'

function branchFor({ id, title }: Ticket, runId: string): string {
  const wordsIn = (text: string) => redact(text).normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase().match(/[a-z\d]+/g) ?? []
  // Linear closes a ticket whose key is in a merged branch's name, so a number in the title gets no hyphen before it.
  const words = [...wordsIn(id ?? ''), ...wordsIn(wordsIn(title).join(' ').replaceAll(/ (?=\d)/g, ''))]
  return `${branchPrefix}${[...words.slice(0, 6).map((word) => word.slice(0, 20)), runId.slice(0, 6)].join('-')}`
}

/** Throws unless the model and the sandbox can be used. */
export async function checkSettings(settings: RunRequest['settings'], { onNotice, signal }: Watcher = {}): Promise<Sandbox> {
  await createModels({ settings: settings.models, ledger: { charges: () => [], record: async () => {} } })
  return selectSandbox(settings.sandbox, { onProgress: onNotice, signal })
}

/** Faults that the user can mend are found before the journal is touched, and before anything is spent. */
async function prepare(repo: string, ref: string | undefined, settings: RunRequest['settings'], watcher: Watcher) {
  const sandbox = await checkSettings(settings, watcher)
  const base = await openBase(repo, ref)
  checkWaivers(base.project, settings.waive)
  return { base, sandbox }
}

export async function startRun(store: RunStore, request: RunRequest, watcher: Watcher = {}): Promise<RunSummary> {
  const { ticket, settings } = request
  const { base, sandbox } = await prepare(request.repo, request.base, settings, watcher)
  if (ticket.order && base.project.toolchain === 'python') throw new UserError('not-supported', `\`${ticket.order.job}\` works on JavaScript and TypeScript only, and this is a Python repository. Give \`run\` a ticket instead.`)
  const { repository, snapshot } = base
  const id = request.id ?? randomBytes(6).toString('hex')
  const run = { id, repo: repository.root, branch: request.branch ?? branchFor(ticket, id) }
  if (await repository.branchTip(run.branch)) throw new UserError('branch-exists', `The branch ${run.branch} exists already. Choose another name.`)
  const clash = await repository.clashingBranch(run.branch)
  if (clash) throw new UserError('branch-exists', `git cannot keep a branch ${run.branch} beside your branch ${clash}. Choose another name with --branch.`)
  return withLeases(store, run, async (leases) => {
    const journal = new Journal(store)
    journal.onEntry = watcher.onEntry
    await journal.append({
      type: 'opened',
      version: journalVersion,
      ...run,
      prefix: repository.prefix,
      title: redact(ticket.title),
      base: snapshot.commit,
      baseBranch: request.baseBranch ?? request.base ?? (await repository.currentBranch()),
      settings: { ...settings, sandbox: sandbox.name },
      outputs: journal.keepOutputs({ ticket }),
    })
    return workOn({ store, journal, base, sandbox, leases }, watcher)
  })
}

/**
 * Goes on from the state that an interrupted or halted run was in. `amend` may change its settings, such as the cost cap.
 * `root` is the repository on this machine, if the run began on another.
 */
export async function resumeRun(store: RunStore, id: string, amend: (settings: RunSettings) => RunSettings, watcher: Watcher = {}, root?: string): Promise<RunSummary> {
  const { repo, branch } = (await Journal.open(store, id)).position
  return withLeases(store, { id, repo, branch }, async (leases) => {
    // Read again: the former owner may have written until it let go of the lease.
    const journal = await Journal.open(store, id)
    const { position } = journal
    if (position.ending && !position.halted) return (await store.runs({ idPrefix: id }))[0]!
    const settings = amend(position.settings)
    const { base, sandbox } = await prepare(join(root ?? repo, position.prefix), position.base, settings, watcher)
    await store.setCancelled(id, false)
    journal.onEntry = watcher.onEntry
    await journal.append({ type: 'resumed', settings })
    return workOn({ store, journal, base, sandbox, leases }, watcher)
  })
}
