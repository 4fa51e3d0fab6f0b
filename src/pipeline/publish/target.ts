import { UserError } from '../../core/errors.ts'
import { type Remote, requireRemote } from '../../forge/remote.ts'
import type { Project } from '../../forge/types.ts'
import { type GitRemote, isAncestor, openGitRemote, originOf } from '../../workspace/remote.ts'
import { openRepository } from '../../workspace/repository.ts'

/** A local repository's counterpart on a forge. */
export interface Target {
  remote: Remote
  project: Project
  git: GitRemote
}

export async function openTarget(root: string, remote: Remote, signal?: AbortSignal): Promise<Target> {
  const project = await remote.forge.open(remote.path, signal)
  return { remote, project, git: openGitRemote(root, remote.url, project.gitLogin) }
}

export async function originTarget(repo: string, signal?: AbortSignal): Promise<Target> {
  const { root } = await openRepository(repo)
  const origin = await originOf(root)
  if (!origin) throw new UserError('no-remote', `--pr needs a remote named origin, and ${root} has none.`)
  return openTarget(root, requireRemote(origin), signal)
}

/** The remote branch that a run from `ref` would be proposed to: its namesake, or else the default one. */
export async function baseBranchFor({ git }: Target, repo: string, ref: string | undefined): Promise<string> {
  const repository = await openRepository(repo)
  const namesake = (ref ?? (await repository.currentBranch()))?.replace(/^origin\//, '')
  const found = namesake && (await git.fetchBranch(namesake))
  const branch = found ? namesake : await git.defaultBranch()
  const tip = found || (await git.fetchBranch(branch))
  if (tip && (await isAncestor(repository.root, await repository.resolveCommit(ref ?? 'HEAD'), tip))) return branch
  throw new UserError('unpushed-base', `The base has commits that ${branch} on origin lacks, and --pr would publish them. Push them first, or use --base origin/${branch}.`)
}
