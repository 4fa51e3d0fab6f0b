import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Change, type FileTree, mergeChanges } from '../core/tree.ts'
import { ancestorsOf } from '../sandbox/paths.ts'
import { withTempDir } from './files.ts'
import { git } from './git.ts'

const isSame = (one?: Buffer | null, other?: Buffer | null): boolean => (one && other ? one.equals(other) : !one && !other)

/** Git's own three-way merge of one text, which runs no merge driver. Undefined on a conflict. */
function mergeText(...versions: [ours: Buffer, base: Buffer, theirs: Buffer]): Promise<Buffer | undefined> {
  return withTempDir(async (cwd) => {
    versions.forEach((content, index) => writeFileSync(join(cwd, String(index)), content))
    return git({ cwd }, ['merge-file', '--quiet', '0', '1', '2']).then(() => readFileSync(join(cwd, '0')), () => undefined)
  })
}

/** Carries changes that were made to `base` over to `moved`. `conflicts` lists the paths where that cannot be done. */
export async function carryOver(changes: readonly Change[], base: FileTree, moved: FileTree): Promise<{ changes: Change[]; conflicts: string[] }> {
  const carried: Change[] = []
  const conflicts: string[] = []
  const removed = new Set(changes.filter(({ content }) => !content).map(({ path }) => path))
  const isInTheWay = (path: string) => [...ancestorsOf(path).filter((folder) => moved.mode(folder)), ...moved.paths.filter((other) => other.startsWith(`${path}/`))].some((other) => !removed.has(other))
  for (const change of changes) {
    const { path, content: ours } = change
    const [before, theirs] = [base.read(path), moved.read(path)]
    const areTexts = ours && before && theirs && ![change.mode, moved.mode(path)].includes('symlink')
    const content = isSame(before, theirs) || isSame(ours, theirs) ? ours : areTexts ? await mergeText(ours, before, theirs) : undefined
    const mode = change.mode === base.mode(path) ? (moved.mode(path) ?? change.mode) : change.mode
    if (content === undefined || (content && isInTheWay(path))) conflicts.push(path)
    else carried.push({ ...change, content, mode })
  }
  return { changes: mergeChanges(moved, carried), conflicts }
}
