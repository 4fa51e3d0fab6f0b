import type { ProjectModel } from '../core/project.ts'
import type { Change, FileTree } from '../core/tree.ts'
import type { Box, BoxSpec, Warming } from '../sandbox/types.ts'
import type { Script } from './install/scripts.ts'

/** The files of one commit, submodules filled. */
export interface Snapshot extends FileTree {
  commit: string
  treeId: string
  /** A folder in the cache with these files, written on first use. */
  materialise(): Promise<string>
}

/** The user's repository. Nothing here touches HEAD, the index, the stash or the files. */
export interface Repository {
  root: string
  /** The folder that was opened, relative to `root`; '' at the top. It tells `detectProject` which app is meant. */
  prefix: string
  resolveCommit(ref: string): Promise<string>
  /** Where HEAD left `ref`, so that later work on that branch is not taken for part of the change. With no shared history, `ref` itself. */
  resolveBase(ref: string): Promise<string>
  currentBranch(): Promise<string | undefined>
  snapshot(commit: string): Promise<Snapshot>
  /** How the working tree, with new files that git does not ignore, differs from `base`. */
  workingChanges(base: Snapshot): Promise<Change[]>
  /** Stores the tree of `base` plus `changes`, and returns its id. */
  writeTree(base: Snapshot, changes: readonly Change[]): Promise<string>
  /** Signed if git is set to sign. */
  writeCommit(commit: { parent: string; merged?: string; tree: string; message: string }): Promise<string>
  readCommit(commit: string): Promise<{ tree: string; parents: string[]; message: string }>
  branchTip(name: string): Promise<string | undefined>
  /** A branch that this name would be a folder of, or lie in. */
  clashingBranch(name: string): Promise<string | undefined>
  /** Compare-and-swap: fails if the branch exists. */
  createBranch(name: string, commit: string): Promise<void>
}

/** A tree's installed dependencies, with what puts them into a box. */
export interface Supply {
  /** With the tree's own manifests. */
  project: ProjectModel
  key: string
  /** A layer with `node_modules` folders, or else a virtual environment, which is one of `mounts`. */
  modules?: string
  venv?: string
  mounts: NonNullable<BoxSpec['mounts']>
  path: string[]
  env: Record<string, string>
  /** The project's own steps, to be run offline. */
  scripts: Script[]
  warnings: string[]
}

export type BoxRequest = Pick<BoxSpec, 'changes' | 'mounts' | 'env' | 'scratch' | 'caps'> & { unlocked?: boolean }

/** A base commit with its dependencies installed and its set-up steps done. */
export interface Environment {
  /** Changes with the tree, the lockfile, the config and the tools' versions. */
  key: string
  /** A host folder laid out like the repository, with its `node_modules` folders, or Python's virtual environment. For reading declarations, never for running. */
  installedDir: string
  /** What went wrong in set-up without stopping it, such as a script that needs the network. */
  warnings: string[]
  /**
   * A fresh box with no network: the base, `changes`, read-only dependencies and the config's variables.
   * `node_modules/.bin` and the package manager are on PATH. Workspace links lead into the box's own tree.
   * Paths that `isLocked` names are read-only, unless `unlocked` is set.
   */
  openBox(options?: BoxRequest): Promise<Box>
  /** The same from a warm snapshot, as `Sandbox.clone` says. Undefined where there is none to be had. */
  cloneBox(options: Omit<BoxRequest, 'changes'>, warming: Warming): Promise<Box | undefined>
  /** The environment that the base with these changes needs: the base's own, unless they touch manifests, lockfiles or patches. */
  forChanges(changes: readonly Change[]): Promise<Environment>
}
