import type { ProjectModel } from '../../core/project.ts'
import type { FileTree } from '../../core/tree.ts'
import type { Sandbox } from '../../sandbox/types.ts'

export interface Progress {
  signal?: AbortSignal
  onProgress?(text: string): void
}

/** A tree's packages. */
export interface Packages extends Pick<ProjectModel, 'packageManager' | 'manifests'> {
  tree: FileTree
}

/** One package manager, at the version that a repository needs. */
export interface Manager {
  /** The package that holds it. Absent for the npm that comes with Node. */
  tool?: Record<string, string>
  /** Its settings files, by name, with everything left out that could run code or redirect the user's tokens. */
  settings: Record<string, string>
  /** The lockfile as the install should see it. */
  lockfile?(text: string): string
  install(frozen: boolean): string[]
  /** Updates the manifest and the lockfile, and installs as little as it can. */
  add(specs: string[], options: { dev: boolean; atWorkspaceRoot: boolean }): string[]
  /** What it prints when the lockfile does not match the manifests. */
  outdated: RegExp
  /** For the box with the network. */
  installEnv: Record<string, string>
  /** For every box: keeps it from installing, or fetching another version of itself. */
  env: Record<string, string>
  /** Whether it would run this dependency's build scripts. Absent: all of them. */
  builds?(name: string): boolean
  /** What `builds` rests on, for the cache's key. */
  buildSettings?: unknown
}

/** A manager, with what puts it on a box's PATH. */
export interface Installer extends Manager {
  sandbox: Sandbox
  mounts: { host: string; guest: string }[]
  path: string[]
}

/** Downloads, shared by the installs. No other box sees them, and files are copied out, never linked. */
export const guestDownloads = '/opt/downloads'
