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

export async function openBase(repo: string, ref = 'HEAD'): Promise<Base> {
  const repository = await openRepository(repo)
  return baseAt(repository, await repository.resolveCommit(ref))
}

export async function baseAt(repository: Repository, commit: string): Promise<Base> {
  const snapshot = await repository.snapshot(commit)
  return { repository, snapshot, project: detectProject(snapshot, readConfig(snapshot), repository.prefix) }
}
