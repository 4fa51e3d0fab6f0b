import type { ProjectModel } from '../core/project.ts'
import type { Change, FileTree } from '../core/tree.ts'
import { indexProject } from '../toolchains/index-project.ts'
import type { Workbench } from '../toolchains/workbench.ts'
import type { Environment } from '../workspace/types.ts'
import type { BoxOptions, Revision } from './gate.ts'

export function once<Result>(compute: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined
  return () => (result ??= compute())
}

export function createRevision(parts: { tree: FileTree; project: ProjectModel; changes: readonly Change[]; environment(): Promise<Environment> }, signal: AbortSignal): Revision {
  const { tree, project, changes, environment } = parts
  return {
    ...parts,
    // A change whose dependencies cannot be installed can still be read.
    graph: once(async () => indexProject(tree, project, (await environment().catch(() => undefined))?.installedDir)),
    async withBox(options, use) {
      signal.throwIfAborted()
      const box = await (await environment()).openBox({ ...options, changes })
      const close = once(() => box.close())
      signal.addEventListener('abort', close)
      try {
        signal.throwIfAborted()
        return await use(box)
      } finally {
        signal.removeEventListener('abort', close)
        await close()
        // What a tool said while its box was closing under it means nothing, and must not be cached.
        signal.throwIfAborted()
      }
    },
  }
}

/** Runs a tool's adapter in a fresh box. */
export async function withBench<Result>(revision: Revision, options: BoxOptions, use: (bench: Workbench) => Promise<Result>): Promise<Result> {
  const { installedDir } = await revision.environment()
  return revision.withBox(options, (box) => use({ box, installedDir, tree: revision.tree, project: revision.project }))
}

/** The regular files that the change adds or edits. */
export function changedFiles({ changes }: Revision): string[] {
  return changes.filter(({ content, mode }) => content && mode !== 'symlink').map(({ path }) => path)
}
