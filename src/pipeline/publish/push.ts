import { UserError } from '../../core/errors.ts'
import { commitMessage } from '../../deliver/commit-message.ts'
import { type GitRemote, isAncestor } from '../../workspace/remote.ts'
import { openRepository } from '../../workspace/repository.ts'
import type { Artifacts, Publication } from '../artifacts.ts'
import type { Journal } from '../journal.ts'
import type { Watcher } from '../session.ts'
import { proveMerge } from './merge.ts'

/** Times that a push may lose to someone else's. */
const maxPushes = 3

/** What this run has set out to push, newest first. */
export function publicationsOf(journal: Journal): Promise<Publication[]> {
  const hashes = journal.entries.flatMap((entry) => (entry.type === 'published' && entry.outputs.publication) || [])
  return Promise.all(hashes.reverse().map((hash) => journal.load<Publication>(hash)))
}

/** The run's commit. On another machine than the one that made it, it is made again from the journal. */
async function ownCommit(journal: Journal, root: string): Promise<string> {
  const { base, facts } = journal.position
  if (await isAncestor(root, base, facts.commit!)) return facts.commit!
  const { plan, candidate } = (await journal.artifacts()) as Artifacts
  const repository = await openRepository(root)
  const tree = await repository.writeTree(await repository.snapshot(base), candidate)
  const vouched = journal.hashAt(journal.entries.findLastIndex((entry) => entry.type === 'intent' && entry.state === 'package'))
  return repository.writeCommit({ parent: base, tree, message: commitMessage(plan, vouched) })
}

/** Gets a proven commit onto `branch`, once. Each push is journalled first, so a later try can tell whether it arrived. */
export async function pushRun(journal: Journal, { root, git, branch }: { root: string; git: GitRemote; branch: string }, watcher: Watcher): Promise<Publication> {
  const { base, baseBranch, facts } = journal.position
  for (let pushes = 0; ; pushes++) {
    const earlier = await publicationsOf(journal)
    const there = await git.fetchBranch(branch)
    for (const publication of there ? earlier : []) if (await isAncestor(root, publication.commit, there!)) return publication
    if (there && branch !== baseBranch) throw new UserError('branch-exists', `The remote has a branch ${branch} with other commits. It was left as it is.`)
    if (pushes === maxPushes) throw new UserError('base-moved', `${branch} moved ${maxPushes} times while the change was being proven on it. Nothing was pushed.`)

    const tip = branch === baseBranch ? there : baseBranch && (await git.fetchBranch(baseBranch))
    if (!tip || !(await isAncestor(root, base, tip))) throw new UserError('base-moved', `The remote's ${baseBranch ?? 'base branch'} does not hold the commit that the run began from. Nothing was pushed.`)
    const commit = await ownCommit(journal, root)
    const { evidence } = (await journal.artifacts()) as Artifacts
    const publication = tip === base ? { commit, own: commit, base, evidence, draft: facts.draft ?? [] } : await proveMerge(journal, { root, commit, tip }, watcher)
    watcher.signal?.throwIfAborted()
    await journal.append({ type: 'published', outputs: journal.keepOutputs({ publication }), facts: {} })
    if (await git.push(publication.commit, branch)) return publication
  }
}
