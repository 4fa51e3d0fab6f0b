import { type Change, type FileTree, mergeChanges } from '../core/tree.ts'
import { Draft, type DraftFile } from './draft.ts'
import { type EditCode, type EditError, Refusal } from './errors.ts'
import { maxEdits, maxErrors, maxReplyLength } from './limits.ts'
import { parseReply } from './reply.ts'
import { review } from './review.ts'

export type EditResult = { ok: true; changes: Change[] } | { ok: false; errors: EditError[] }

const refuse = (code: EditCode, message: string): EditResult => ({ ok: false, errors: [{ code, path: null, message }] })

function toChange(tree: FileTree, path: string, file: DraftFile | null): Change {
  if (!file) return { path, content: null, mode: tree.mode(path) ?? 'file' }
  const { origin = path, mode, edited } = file
  return { path, content: edited?.toBuffer() ?? tree.read(origin)!, mode, ...(origin !== path && { renamedFrom: origin }) }
}

/** The changes that a reply's edits make to `tree`, or why none of them may be made. Writes nothing. */
export function applyEdits(tree: FileTree, reply: string): EditResult {
  if (reply.length > maxReplyLength) return refuse('too-large', `The edits are over ${maxReplyLength / 1e6} million characters long. Apply them in parts.`)
  const { edits, errors } = parseReply(reply)
  if (errors.length > 0) return { ok: false, errors: errors.slice(0, maxErrors) }
  if (edits.length === 0) return refuse('no-edits', 'There is no edit here: no SEARCH/REPLACE block, DELETE line or RENAME line.')
  if (edits.length > maxEdits) return refuse('too-large', `There are more than ${maxEdits} edits. Apply them in parts.`)

  // One fault for each file: its later blocks may rest on the one that failed.
  const failed = new Set<string>()
  function attempt(paths: [string, ...string[]], work: () => void): void {
    try {
      if (errors.length < maxErrors && !paths.some((path) => failed.has(path))) return work()
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      errors.push({ code: error.code, path: paths[0], message: error.message })
    }
    for (const path of paths) failed.add(path)
  }

  const draft = new Draft(tree)
  for (const edit of edits) attempt(edit.kind === 'rename' ? [edit.path, edit.to] : [edit.path], () => draft.apply(edit))
  for (const [path, file] of draft.files) if (file) attempt([path], () => review(tree, path, file))
  if (errors.length > 0) return { ok: false, errors }
  const changes = [...draft.files].map(([path, file]) => toChange(tree, path, file))
  const effective = new Set(mergeChanges(tree, changes).map(({ path }) => path))
  return { ok: true, changes: changes.filter(({ path }) => effective.has(path)) }
}
