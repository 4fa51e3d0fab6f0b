import { existsSync, realpathSync, statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { UserError } from '../core/errors.ts'
import { gitLine } from './git.ts'

export function existingFolder(dir: string): string {
  if (existsSync(dir) && statSync(dir).isDirectory()) return realpathSync(dir)
  throw new UserError('no-folder', `${resolve(dir)} is not a folder. Check --repo.`)
}

/** The top of the checkout that holds `dir`, and the way from there to `dir`. */
export async function locateRepository(dir: string): Promise<{ root: string; prefix: string }> {
  const cwd = existingFolder(dir)
  const root = await gitLine({ cwd }, ['rev-parse', '--show-toplevel']).catch((error: UserError) => {
    if (!/not a git repository|must be run in a work tree/.test(error.message)) throw error
    throw new UserError('not-a-repository', `${cwd} is not in a git checkout. Point --repo at one, or run \`git init\` and commit the project.`)
  })
  return { root, prefix: relative(root, cwd) }
}
