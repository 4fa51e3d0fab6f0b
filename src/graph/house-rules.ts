import type { FileTree } from '../core/tree.ts'
import { takeWithin } from './excerpt.ts'
import { houseRuleTokens } from './limits.ts'
import { joinPaths } from './paths.ts'
import { showableText } from './text.ts'

/** The start of the app's AGENTS.md or CLAUDE.md, or else of the repository's. */
export function houseRules(tree: FileTree, root: string): string | undefined {
  const paths = [root, ''].flatMap((dir) => ['AGENTS.md', 'CLAUDE.md'].map((name) => joinPaths(dir, name)))
  const text = paths.values().map((path) => showableText(tree, path)).find(Boolean)
  return text && takeWithin(text.split('\n').filter((line) => line.trim()), houseRuleTokens).join('\n')
}
