import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { Change } from '../core/tree.ts'
import { ancestorsOf } from '../sandbox/paths.ts'
import { listTree } from './entries.ts'
import { assertTreePath, withTempDir } from './files.ts'
import { git, gitLine, gitMaybe, type GitPlace } from './git.ts'
import { locateRepository } from './locate.ts'
import { gitModes } from './modes.ts'
import { openSnapshot } from './snapshot.ts'
import type { Repository, Snapshot } from './types.ts'
import { workingChanges } from './working-changes.ts'

const fallbackIdentity = { NAME: 'Mergeproof', EMAIL: 'mergeproof@localhost' }

async function resolveCommit(place: GitPlace, ref: string): Promise<string> {
  const commit = await gitMaybe(place, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])
  if (commit) return commit
  if (ref === 'HEAD') throw new UserError('no-commits', `${place.cwd} has no commits yet. Commit the project first: changes are judged against a commit.`)
  throw new UserError('bad-ref', `"${ref}" is not a commit in ${place.cwd}. Check the name, or fetch it first.`)
}

async function writeTree(root: string, base: Snapshot, changes: readonly Change[]): Promise<string> {
  if (changes.length === 0) return base.treeId
  const { submodules } = await listTree({ cwd: root }, base.commit)
  for (const { path } of changes) {
    assertTreePath(path)
    const submodule = ancestorsOf(path).find((folder) => submodules.has(folder))
    if (submodule) throw new UserError('in-submodule', `${path} belongs to the submodule ${submodule}. Change it in that repository.`)
  }
  return withTempDir(async (temp) => {
    const place = { cwd: root, env: { GIT_INDEX_FILE: join(temp, 'index') }, config: { 'core.sparseCheckout': 'false' } }
    const written = changes.filter(({ content }) => content)
    const files = written.map(({ content }, index) => {
      writeFileSync(join(temp, String(index)), content!)
      return `${join(temp, String(index))}\n`
    })
    const ids = (await git(place, ['hash-object', '-w', '--no-filters', '--stdin-paths'], files.join(''))).split('\n')
    const rows = [
      ...changes.filter(({ content }) => !content).map(({ path }) => `0 ${'0'.repeat(base.treeId.length)}\t${path}\0`),
      ...written.map(({ path, mode }, index) => `${gitModes[mode]} ${ids[index]}\t${path}\0`),
    ]
    await git(place, ['read-tree', base.treeId])
    await git(place, ['update-index', '-z', '--index-info'], rows.join(''))
    return gitLine(place, ['write-tree'])
  })
}

async function writeCommit(place: GitPlace, { parent, merged, tree, message }: Parameters<Repository['writeCommit']>[0]): Promise<string> {
  const env: Record<string, string> = {}
  for (const role of ['AUTHOR', 'COMMITTER']) {
    if (await gitMaybe(place, ['var', `GIT_${role}_IDENT`])) continue
    for (const [field, value] of Object.entries(fallbackIdentity)) env[`GIT_${role}_${field}`] = value
  }
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const signs = (await gitMaybe(place, ['config', '--type=bool', 'commit.gpgSign'])) === 'true'
  return gitLine({ ...place, env }, ['commit-tree', ...(signs ? ['-S'] : []), '-p', parent, ...(merged ? ['-p', merged] : []), tree], message.replace(/\n*$/, '\n'))
}

async function readCommit(place: GitPlace, commit: string): ReturnType<Repository['readCommit']> {
  const raw = await git(place, ['cat-file', 'commit', await resolveCommit(place, commit)])
  const [header = ''] = raw.split('\n\n', 1)
  const values = (name: string) => header.split('\n').filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1))
  return { tree: values('tree')[0]!, parents: values('parent'), message: raw.slice(header.length + 2) }
}

async function branchTip(place: GitPlace, name: string): Promise<string | undefined> {
  if ((await gitMaybe(place, ['check-ref-format', '--branch', name])) !== name) {
    throw new UserError('bad-branch', `"${name}" is not a valid branch name. Use letters, digits, dashes and slashes.`)
  }
  return gitMaybe(place, ['show-ref', '--verify', '--hash', `refs/heads/${name}`])
}

/** Opens the repository that holds `dir`, which may be a sub-folder or a linked worktree. */
export async function openRepository(dir: string): Promise<Repository> {
  const { root, prefix } = await locateRepository(dir)
  const place = { cwd: root }
  return {
    root,
    prefix,
    resolveCommit: (ref) => resolveCommit(place, ref),
    async resolveBase(ref) {
      const commit = await resolveCommit(place, ref)
      return (await gitMaybe(place, ['merge-base', commit, 'HEAD'])) ?? commit
    },
    currentBranch: async () => (await gitMaybe(place, ['symbolic-ref', '--quiet', 'HEAD']))?.replace('refs/heads/', ''),
    snapshot: (commit) => openSnapshot(place, commit),
    workingChanges: (base) => workingChanges(root, base.commit, base),
    writeTree: (base, changes) => writeTree(root, base, changes),
    writeCommit: (commit) => writeCommit(place, commit),
    readCommit: (commit) => readCommit(place, commit),
    branchTip: (name) => branchTip(place, name),
    async clashingBranch(name) {
      const kin = await git(place, ['for-each-ref', '--format=%(refname:lstrip=2)', `refs/heads/${name.split('/')[0]}`])
      return kin.split('\n').find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`))
    },
    async createBranch(name, commit) {
      await git(place, ['update-ref', '--no-deref', '-m', 'mergeproof', `refs/heads/${name}`, commit, '']).catch(async (error: unknown) => {
        throw (await branchTip(place, name)) ? new UserError('branch-exists', `The branch ${name} already exists. Delete it, or choose another name.`) : error
      })
    },
  }
}
