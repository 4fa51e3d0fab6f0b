import { Escalation } from '../../core/errors.ts'
import { commitMessage, runIdIn } from '../../deliver/commit-message.ts'
import { draftReasons } from '../../deliver/draft.ts'
import { writeEvidence } from '../../deliver/evidence.ts'
import { unifiedDiff } from '../../workspace/diff.ts'
import { type Handler, runDir } from '../context.ts'
import { summarise } from '../summary.ts'

export const packageChange: Handler<'package'> = async ({ repository, snapshot, journal, signal }, { ticket, plan, candidate, evidence }) => {
  const { id, branch } = journal.position
  const tree = await repository.writeTree(snapshot, candidate)
  // After a crash, the branch may be there already.
  const existing = await repository.branchTip(branch)
  if (existing) {
    const found = await repository.readCommit(existing)
    if (found.tree !== tree || runIdIn(found.message) !== id) throw new Escalation('set-up', `Someone else made the branch ${branch} during the run. Rename it, then resume.`)
  }
  const commit = existing ?? (await repository.writeCommit({ parent: snapshot.commit, tree, message: commitMessage(plan, journal.head) }))
  const draft = draftReasons(plan, evidence, candidate)
  const run = { ...summarise(journal.position), commit, draft }
  await writeEvidence(runDir(id), { run, ticket: ticket!, plan, evidence, patch: unifiedDiff(snapshot, candidate) })
  if (!existing) {
    signal.throwIfAborted()
    await repository.createBranch(branch, commit)
  }
  return { event: 'committed', facts: { commit, draft } }
}
