import { cpSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packageRoot } from '../../src/core/home.ts'
import type { Change } from '../../src/core/tree.ts'
import { type Base, openBase } from '../../src/pipeline/base.ts'
import { verify, type VerifyOptions, type VerifyResult } from '../../src/pipeline/verify.ts'
import { createFile } from '../../src/workspace/files.ts'
import { git } from '../../src/workspace/git.ts'
import { localOnly } from '../../src/workspace/working-changes.ts'

/** Makes `cwd` a repository whose one commit is the example app. */
export async function openApp(cwd: string): Promise<Base> {
  cpSync(join(packageRoot, 'examples/teamspace'), cwd, { recursive: true, filter: (path) => !localOnly.includes(basename(path)) })
  const place = { cwd, config: { 'user.name': 'Mergeproof', 'user.email': 'mergeproof@localhost', 'commit.gpgSign': 'false' } }
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Base']]) await git(place, args)
  return openBase(cwd)
}

/** Edits the working tree as a person would, runs `verify`, and puts the tree back. */
export async function verifyChanges({ repository: { root } }: Base, changes: Change[], options: Omit<VerifyOptions, 'repo'>, judge = verify): Promise<VerifyResult> {
  try {
    for (const { path, content, mode } of changes) {
      rmSync(join(root, path), { force: true })
      if (content) createFile(join(root, path), content, mode)
    }
    return await judge({ ...options, repo: root })
  } finally {
    for (const args of [['reset', '--hard'], ['clean', '-fd']]) await git({ cwd: root }, args)
  }
}
