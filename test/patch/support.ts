import { emptyTree, withChanges } from '../../src/core/tree.ts'
import { applyEdits } from '../../src/patch/apply.ts'

/** A file is its content, or `{ content, mode }`. */
export function treeOf(files) {
  const changes = Object.entries(files).map(([path, file]) => ({ path, content: Buffer.from(file.content ?? file), mode: file.mode ?? 'file' }))
  return withChanges(emptyTree, changes)
}

export const block = (search, replace, size = 7) =>
  [`${'<'.repeat(size)} SEARCH`, search || [], '='.repeat(size), replace || [], `${'>'.repeat(size)} REPLACE\n`].flat().join('\n')

export const edit = (path, search, replace, node) => `FILE: ${path}\n${node ? `NODE: ${node}\n` : ''}${block(search, replace)}`

/** The changed files' new text, or the errors. */
export function apply(files, reply) {
  const result = applyEdits(treeOf(files), reply)
  return result.ok ? Object.fromEntries(result.changes.map(({ path, content }) => [path, content?.toString() ?? null])) : result.errors
}

/** The code of the first error, or `ok`. */
export const codeOf = (files, reply) => apply(files, reply)[0]?.code ?? 'ok'
