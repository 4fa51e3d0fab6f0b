import type { Handler } from '../context.ts'

export const ingest: Handler<'ingest'> = async ({ repository, snapshot, warmed, notify }, { ticket }) => {
  if (!/[\p{L}\p{N}]/u.test([ticket.title, ticket.body, ...ticket.criteria].join(''))) {
    return { event: 'empty', facts: { message: 'The ticket is empty.', questions: ['What should change, and how would one see that it works?'] } }
  }
  void warmed()
  if (snapshot.commit === (await repository.resolveCommit('HEAD'))) {
    const { length } = await repository.workingChanges(snapshot)
    if (length > 0) notify(`Uncommitted work (${length} ${length === 1 ? 'file' : 'files'}) is not in the base, and is left as it is.`)
  }
  return { event: 'accepted' }
}
