import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import type { FileMode } from '../core/tree.ts'
import { assertTreePath } from './files.ts'
import { gitLine, gitList, gitMaybe, type GitPlace } from './git.ts'
import { fromGitMode, submoduleMode } from './modes.ts'

export interface Entry {
  path: string
  id: string
  size: number
  mode: FileMode
  /** The repository that holds the blob: a submodule's is not the root's. */
  store: GitPlace
}

/** One level of a commit, as git lists it. */
export async function listTree(store: GitPlace, commit: string): Promise<{ files: Entry[]; submodules: Map<string, string> }> {
  const files: Entry[] = []
  const submodules = new Map<string, string>()
  for (const row of await gitList(store, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit])) {
    const path = row.slice(row.indexOf('\t') + 1)
    const [mode = '', , id = '', size] = row.slice(0, row.indexOf('\t')).split(/ +/)
    assertTreePath(path)
    if (mode === submoduleMode) submodules.set(path, id)
    else files.push({ path, id, size: Number(size), mode: fromGitMode(mode), store })
  }
  return { files, submodules }
}

export const commonDir = (place: GitPlace): Promise<string> => gitLine(place, ['rev-parse', '--path-format=absolute', '--git-common-dir'])

async function submoduleName(parent: GitPlace, commit: string, path: string): Promise<string | undefined> {
  const rows = await gitMaybe(parent, ['config', '-z', '--blob', `${commit}:.gitmodules`, '--get-regexp', '^submodule\\..*\\.path$'])
  const row = rows?.split('\0').find((candidate) => candidate.endsWith(`.path\n${path}`))
  return row?.slice('submodule.'.length, -`.path\n${path}`.length)
}

async function firstHolding(gitDirs: string[], commit: string): Promise<GitPlace | undefined> {
  for (const gitDir of gitDirs.filter((dir) => existsSync(dir))) {
    // Its own work tree may be gone, and git refuses to start without one.
    const store = { cwd: join(gitDir, '..'), env: { GIT_DIR: gitDir, GIT_WORK_TREE: '.' } }
    if ((await gitMaybe(store, ['cat-file', '-e', `${commit}^{commit}`])) !== undefined) return store
  }
  return undefined
}

/** Every file of a commit, with those of its submodules, which are read from the objects on this machine. */
export async function listEntries(store: GitPlace, commit: string, root = store.cwd, prefix = ''): Promise<Entry[]> {
  const { files, submodules } = await listTree(store, commit)
  let entries = prefix ? files.map((entry) => ({ ...entry, path: prefix + entry.path })) : files
  for (const [path, pinned] of submodules) {
    const name = await submoduleName(store, commit, path)
    const absorbed = name === undefined ? [] : [join(await commonDir(store), 'modules', name)]
    const inner = await firstHolding([join(root, prefix, path, '.git'), ...absorbed], pinned)
    if (inner) entries = entries.concat(await listEntries(inner, pinned, root, `${prefix}${path}/`))
    // A link that .gitmodules does not list is empty in every clone.
    else if (name !== undefined) {
      const fix = 'Run `git submodule update --init --recursive`.'
      throw new UserError('missing-submodule', `The submodule ${prefix}${path} is not on this machine at commit ${pinned.slice(0, 12)}. ${fix}`)
    }
  }
  return entries
}
