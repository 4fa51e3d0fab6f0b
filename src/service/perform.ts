import { UserError } from '../core/errors.ts'
import { document, fenced } from '../core/markdown.ts'
import type { Ticket } from '../core/ticket.ts'
import { publishRun } from '../pipeline/publish/publish.ts'
import { branchPrefix, resumeRun, type RunRequest, startRun } from '../pipeline/run.ts'
import type { Watcher } from '../pipeline/session.ts'
import type { RunSummary } from '../pipeline/summary.ts'
import { ticketFromDraft } from '../ticket/load.ts'
import { draftOf } from '../ticket/trackers/events.ts'
import { trackers } from '../ticket/trackers/trackers.ts'
import type { Site } from './clones.ts'
import type { Job } from './jobs.ts'
import { rememberLeftovers } from './retention.ts'
import { allowanceOf } from './spending.ts'
import type { Turn } from './turn.ts'

/** What to do, and on which branch. A follow-up starts from the pull request's branch as it is now, people's commits and all. */
async function briefOf({ ticket, draft, review, source, repository }: Job, { target }: Site, signal?: AbortSignal): Promise<{ ticket: Ticket; branch?: string }> {
  if (!review) {
    const words = ticket ?? ticketFromDraft(draft ?? (await trackers[source!.tracker].fetch(source!.key, signal)))
    return { ticket: words, branch: repository.base ?? (await target?.git.defaultBranch()) }
  }
  const pull = await target!.project.pullRequest(review.pullRequest)
  if (!pull.isOpen || !pull.branch?.startsWith(branchPrefix)) {
    throw new UserError('not-ours', `Follow-ups are only for open pull requests from a branch of this repository that starts with ${branchPrefix}.`)
  }
  const setting = `This is a reviewer's request${review.place ? ` at ${review.place}` : ''}. The code already holds the change under review:`
  const body = document(review.instruction, setting, fenced(pull.title))
  return { ticket: ticket ?? ticketFromDraft(draftOf(source!.key, '', body, undefined)), branch: pull.branch }
}

async function begin({ store, job }: Turn, site: Site, settings: RunRequest['settings'], watcher: Watcher): Promise<RunSummary> {
  const { ticket, branch } = await briefOf(job, site, watcher.signal)
  const base = branch && site.target ? await site.fetch(branch) : (branch ?? 'HEAD')
  if (!base) throw new UserError('bad-ref', `${job.repository.name} has no branch ${branch}.`)
  return startRun(store, { id: job.id, ticket, repo: site.dir, base, baseBranch: branch, settings }, watcher)
}

/** A run that a shutdown or a fault of ours cut short is not over. One that a person cancelled, or that ran out of something, is. */
const goesOn = ({ status, resumable, reason }: RunSummary, { insisted }: Job): boolean =>
  resumable && (status !== 'escalated' || reason === 'internal' || insisted === true)

/** Takes a job's run from wherever it stands, on whichever machine it began, to its pull request. */
export async function perform(turn: Turn, site: Site, usual: RunRequest['settings'], watcher: Watcher): Promise<RunSummary> {
  const { store, job } = turn
  const { id, review } = job
  const { root, target } = site
  const maxCostUsd = allowanceOf(job, usual.models.maxCostUsd)
  const settings = { ...usual, models: { ...usual.models, maxCostUsd } }
  rememberLeftovers(id, job.repository.checkout ? undefined : root)
  let [run] = await store.runs({ idPrefix: id })
  if (run) await target?.git.fetchCommit(run.base)
  if (!run) run = await begin(turn, site, settings, watcher)
  else if (goesOn(run, job)) run = await resumeRun(store, id, (kept) => ({ ...settings, sandbox: settings.sandbox ?? kept.sandbox }), watcher, root)
  return target && run.status === 'shipped' ? publishRun(store, { id, target, root, addTo: review?.pullRequest }, watcher) : run
}
