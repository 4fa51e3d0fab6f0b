import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { keyOf } from '../core/hash.ts'
import { stateDir } from '../core/home.ts'
import { requireRemote } from '../forge/remote.ts'
import { openTarget, type Target } from '../pipeline/publish/target.ts'
import { withTempDir } from '../workspace/files.ts'
import { git, gitMaybe } from '../workspace/git.ts'
import type { Served } from './config.ts'

/** A repository on this machine. */
export interface Site {
  root: string
  /** The app's folder in it. */
  dir: string
  target?: Target
  /** The branch's tip on the forge, with its commits fetched. */
  fetch(branch: string): Promise<string | undefined>
}

/** Runs read commits, never files, so a clone has nothing checked out. It is made aside, so it is whole or absent. */
async function ensureClone(root: string): Promise<void> {
  if (existsSync(root)) return
  mkdirSync(dirname(root), { recursive: true, mode: 0o700 })
  await withTempDir(async (temp) => {
    const identity = { 'user.name': 'Mergeproof', 'user.email': 'mergeproof@localhost' }
    await git({ cwd: temp }, ['init', '--quiet', '--template=', '--initial-branch=empty'])
    await git({ cwd: temp, config: identity }, ['commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Nothing is checked out here'])
    renameSync(temp, root)
  }, dirname(root)).catch((error: unknown) => existsSync(root) || Promise.reject(error))
}

export async function openSite({ url, checkout, folder = '' }: Served, signal?: AbortSignal): Promise<Site> {
  const remote = url ? requireRemote(url) : undefined
  const root = checkout ?? stateDir('clones', keyOf(url), basename(remote!.path))
  if (!checkout) {
    await ensureClone(root)
    mkdirSync(join(root, folder), { recursive: true })
  }
  const target = remote && (await openTarget(root, remote, signal))
  return {
    root,
    dir: join(root, folder),
    target,
    async fetch(branch) {
      const tip = await target?.git.fetchBranch(branch)
      // With a ref here, the next fetch brings only what is new. Another worker may be setting it too.
      if (tip && !checkout) await gitMaybe({ cwd: root }, ['update-ref', 'refs/mergeproof/fetched', tip])
      return tip
    },
  }
}
