import { countRedactions } from '../core/redact.ts'
import type { FileTree } from '../core/tree.ts'
import { syntaxError } from '../syntax/check.ts'
import { locator } from '../syntax/lines.ts'
import type { DraftFile } from './draft.ts'
import { newElision } from './elision.ts'
import { Refusal } from './errors.ts'
import { excerpt } from './excerpt.ts'
import { maxRewriteLines, rewriteShare } from './limits.ts'
import { countBreaks } from './text-file.ts'

/** Holds a file's final state to the rules that no single block can be judged by. */
export function review(tree: FileTree, path: string, { origin, edited, replacedLines }: DraftFile): void {
  if (!edited) return
  const before = new TextDecoder().decode(tree.read(origin ?? path))
  const length = countBreaks(before.replace(/\n$/, '')) + 1
  // A file without an origin, at a path that the tree has, was typed anew after a DELETE or RENAME.
  if (length > maxRewriteLines && (origin === undefined || replacedLines > length * rewriteShare)) {
    throw new Refusal('rewrite', `This file has ${length} lines, and files over ${maxRewriteLines} may not be rewritten. Use small blocks that quote only what changes.`)
  }

  const { text } = edited
  const elision = newElision(path, before, text)
  if (elision) {
    const { line } = locator(text)(elision.offset)
    throw new Refusal('elision', `The comment "${elision.text}" at line ${line} stands in for code. Write the code out, or leave it out of both SEARCH and REPLACE.`)
  }

  if (countRedactions(text) > countRedactions(before)) {
    throw new Refusal('redacted', 'A [redacted:...] mark stands for a value that you were not shown, and would be written in its place. Leave its line out of both SEARCH and REPLACE.')
  }

  const error = syntaxError(path, text)
  if (error && !(origin !== undefined && syntaxError(origin, before))) {
    const { line } = locator(text)(error.offset)
    throw new Refusal('syntax-error', `The result does not parse at line ${line}: ${error.message.replace(/\.$/, '')}.${excerpt(path, text, line, 'It would read')}`)
  }
}
