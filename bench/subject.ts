import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { copyFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { configFile } from '../src/core/config.ts'
import { packageRoot } from '../src/core/home.ts'
import { type Base, openBase } from '../src/pipeline/base.ts'
import { selectSandbox } from '../src/sandbox/select.ts'
import { prepareEnvironment } from '../src/workspace/environment.ts'
import { git } from '../src/workspace/git.ts'
import { locateRepository } from '../src/workspace/locate.ts'
import type { Environment } from '../src/workspace/types.ts'

/** A private clone of the repository that is measured, with its dependencies installed. */
export interface Subject extends Base {
  /** The app's folder. */
  dir: string
  environment: Environment
}

/** Runs a program to its end, whatever its exit code, and gives its output. */
export function run(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) => execFile(program, args, { maxBuffer: Infinity }, (_error, stdout) => resolve(stdout)))
}

export const mergeproof = (...args: string[]): Promise<string> => run(join(packageRoot, 'scripts/mergeproof'), args)

export async function commitAll(cwd: string): Promise<void> {
  await git({ cwd }, ['add', '--all'])
  await git({ cwd }, ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '--no-gpg-sign', '--allow-empty', '--message=Bench'])
}

/** Commits a tree that no cache has seen. Its dependencies stay the same. */
export function forgetBase({ repository: { root } }: Subject): Promise<void> {
  writeFileSync(join(root, 'BENCH.md'), `${randomUUID()}\n`)
  return commitAll(root)
}

export async function cloneSubject(repo: string, into: string, config?: string): Promise<Subject> {
  const { root, prefix } = await locateRepository(repo)
  await git({ cwd: root }, ['-c', 'protocol.file.allow=always', 'clone', '--quiet', root, into])
  if (config) copyFileSync(config, join(into, configFile))
  await commitAll(into)
  const dir = join(into, prefix)
  const base = await openBase(dir)
  return { ...base, dir, environment: await prepareEnvironment({ ...base, sandbox: await selectSandbox(), onProgress: console.error }) }
}
