import { readConfig } from '../core/config.ts'
import type { ProjectModel } from '../core/project.ts'
import { detectProject } from '../toolchains/detect.ts'
import { openRepository } from '../workspace/repository.ts'
import type { Repository, Snapshot } from '../workspace/types.ts'

/** The commit that a job starts from, and what kind of project it holds. */
export interface Base {
  repository: Repository
  snapshot: Snapshot
  project: ProjectModel
}

/** `resolveBase` is for judging the working tree, which knows nothing of what a branch gained after HEAD left it. */
export async function openBase(repo: string, ref = 'HEAD', resolve: 'resolveCommit' | 'resolveBase' = 'resolveCommit'): Promise<Base> {
  const repository = await openRepository(repo)
  const snapshot = await repository.snapshot(await repository[resolve](ref))
  return { repository, snapshot, project: detectProject(snapshot, readConfig(snapshot), repository.prefix) }
}
