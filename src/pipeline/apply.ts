import type { Change, FileTree } from '../core/tree.ts'
import { applyEdits } from '../patch/apply.ts'
import type { EditError } from '../patch/errors.ts'
import { openFolder, writeChanges } from '../workspace/folder.ts'

interface AppliedFile {
  path: string
  action: 'create' | 'edit' | 'delete' | 'rename'
  from?: string
}

export interface ApplyResult {
  ok: boolean
  dryRun: boolean
  errors: EditError[]
  files: AppliedFile[]
  /** What a dry run would change. */
  diff?: string
}

function describe(tree: FileTree, changes: Change[]): AppliedFile[] {
  const moved = new Set(changes.map(({ renamedFrom }) => renamedFrom))
  return changes.flatMap(({ path, content, renamedFrom }): AppliedFile[] => {
    if (renamedFrom) return [{ path, action: 'rename', from: renamedFrom }]
    if (!content) return moved.has(path) ? [] : [{ path, action: 'delete' }]
    return [{ path, action: tree.mode(path) ? 'edit' : 'create' }]
  })
}

/** Applies `edits` to the working tree that holds `repo`. */
export async function applyToFolder({ edits, repo, dryRun }: { edits: string; repo: string; dryRun: boolean }): Promise<ApplyResult> {
  const { root, tree } = await openFolder(repo)
  const result = applyEdits(tree, edits)
  if (!result.ok) return { ok: false, dryRun, errors: result.errors, files: [] }
  const applied = { ok: true, dryRun, errors: [], files: describe(tree, result.changes) }
  if (dryRun) {
    const { unifiedDiff } = await import('../workspace/diff.ts')
    return { ...applied, diff: unifiedDiff(tree, result.changes) }
  }
  await writeChanges(root, result.changes)
  return applied
}
