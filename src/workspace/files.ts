import { lstatSync, mkdirSync, mkdtempSync, type Stats, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { remove } from '../core/cache.ts'
import { UserError } from '../core/errors.ts'
import type { FileMode } from '../core/tree.ts'
import { ancestorsOf } from '../sandbox/paths.ts'

export const isInside = (path: string, dir: string): boolean => dir === '' || path === dir || path.startsWith(`${dir}/`)

export function isTreePath(path: string): boolean {
  return !path.includes('\0') && path.split('/').every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase()))
}

export function assertTreePath(path: string): void {
  if (!isTreePath(path)) throw new UserError('bad-path', `"${path}" is not a path inside the repository.`)
}

/** Like `lstat`, but no link is followed on the way either. */
export function statInside(root: string, path: string): Stats | undefined {
  const stat = (part: string) => lstatSync(join(root, part), { throwIfNoEntry: false })
  return isTreePath(path) && ancestorsOf(path).every((folder) => stat(folder)?.isDirectory()) ? stat(path) : undefined
}

/** Creates a file that does not exist yet. */
export function createFile(file: string, content: Buffer, mode: FileMode): void {
  mkdirSync(dirname(file), { recursive: true })
  if (mode === 'symlink') symlinkSync(content, file)
  else writeFileSync(file, content, { mode: mode === 'executable' ? 0o777 : 0o666, flag: 'wx' })
}

export async function withTempDir<T>(use: (dir: string) => Promise<T>, parent = tmpdir()): Promise<T> {
  const dir = mkdtempSync(join(parent, '.mergeproof-'))
  try {
    return await use(dir)
  } finally {
    await remove(dir)
  }
}
