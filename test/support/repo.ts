import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export const projectRoot = join(import.meta.dirname, '../..')

/** A folder that is removed when the current test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'mergeproof-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

export function git(dir, ...args) {
  return execFileSync('git', args, { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim()
}

/** Writes each file; `null` deletes it. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    if (content === null) rmSync(join(dir, path))
    else writeFileSync(join(dir, path), content)
  }
}

/** A repository with one commit: a copy of `from` (relative to this project), with `files` on top. */
export function createRepo({ from = '', files = {}, dir = scratch() } = {}) {
  const filter = (path) => !['node_modules', '.nuxt', '.output', '.data'].includes(basename(path))
  if (from) cpSync(join(projectRoot, from), dir, { recursive: true, filter })
  writeFiles(dir, files)
  git(dir, 'init', '-q', '-b', 'main')
  git(dir, 'config', 'user.name', 'Test')
  git(dir, 'config', 'user.email', 'test@example.com')
  git(dir, 'add', '-A')
  git(dir, 'commit', '-q', '--allow-empty', '-m', 'Base')
  return dir
}
