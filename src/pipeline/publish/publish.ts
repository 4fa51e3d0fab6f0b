import { messageOf, UserError } from '../../core/errors.ts'
import { redact } from '../../core/redact.ts'
import { proposalText } from '../../deliver/proposal.ts'
import type { PullRequest } from '../../forge/types.ts'
import type { Artifacts, Publication } from '../artifacts.ts'
import { Journal, type RunStore } from '../journal.ts'
import { keepAlive, withLeases } from '../lease.ts'
import type { Watcher } from '../session.ts'
import { type RunSummary, summarise } from '../summary.ts'
import { publicationsOf, pushRun } from './push.ts'
import type { Target } from './target.ts'

export interface PublishRequest {
  id: string
  target: Target
  /** The repository on this machine, if it is not where the run began. */
  root?: string
  /** For a follow-up: the pull request whose branch is the run's base. */
  addTo?: number
}

/** Codes of faults that no later try can mend. */
const final = ['base-moved', 'branch-exists', 'closed']

async function publish(journal: Journal, { id, target, root = journal.position.repo, addTo }: PublishRequest, watcher: Watcher): Promise<void> {
  const { project, git, remote } = target
  const { branch, baseBranch } = journal.position
  const { ticket, plan } = (await journal.artifacts()) as Artifacts
  const isOurs = (body: string) => body.includes(`mergeproof audit ${id}`)

  let pull: PullRequest | undefined = addTo ? await project.pullRequest(addTo) : undefined
  let publication: Publication | undefined
  const [latest] = await publicationsOf(journal)
  if (!pull && latest) {
    // It may have been opened just before a crash, and even merged since.
    const found = await project.pullRequestFrom(branch)
    if (found && !found.isOpen && isOurs(found.body)) [pull, publication] = [found, latest]
  }
  if (!publication && pull?.isOpen === false) throw new UserError('closed', 'The pull request was closed during the run. Nothing was pushed.')
  publication ??= await pushRun(journal, { root, git, branch: addTo ? baseBranch! : branch }, watcher)

  const { commit, own, base, evidence, draft } = publication
  const text = proposalText({ run: { ...summarise(journal.position), base, draft }, ticket, plan, evidence }, remote)
  watcher.signal?.throwIfAborted()
  pull ??= (await project.propose({ ...text, branch, base: baseBranch!, draft: draft.length > 0 })) ?? (await project.pullRequestFrom(branch))
  if (!pull) throw new UserError('unavailable', `${remote.forge.title} says that ${branch} has a pull request, and lists none.`)
  if (!isOurs(pull.body)) {
    await project.comment({ kind: 'pull', number: pull.number }, text.body, isOurs)
    if (draft.length > 0 && !pull.isDraft) await project.markDraft(pull.number)
  }
  await journal.append({ type: 'published', outputs: {}, facts: { commit: own, draft, pullRequest: { url: pull.url, number: pull.number, commit } } })
}

/**
 * Pushes a shipped run and opens its pull request. It can be repeated after a crash, on any machine. If the change cannot be
 * published at all, the summary has no `pullRequest`, and its `message` says why.
 */
export async function publishRun(store: RunStore, request: PublishRequest, watcher: Watcher = {}): Promise<RunSummary> {
  return withLeases(store, (await Journal.open(store, request.id)).position, async (leases) => {
    const journal = await Journal.open(store, request.id)
    if (journal.position.ending !== 'shipped' || journal.position.facts.pullRequest) return summarise(journal.position)
    using alive = keepAlive(leases, watcher.signal)
    try {
      await publish(journal, request, { ...watcher, signal: alive.signal })
    } catch (error) {
      if (!(error instanceof UserError && final.includes(error.code))) throw error
      await journal.append({ type: 'published', outputs: {}, facts: { message: redact(messageOf(error)) } })
    }
    return summarise(journal.position)
  })
}
