import { closeSync, constants, fchmodSync, fstatSync, ftruncateSync, lstatSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { readlinkSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Change } from '../../core/tree.ts'
import { maxReadBytes, megabyte } from '../limits.ts'
import { ancestorsOf } from '../paths.ts'
import { guestRoot } from '../types.ts'

const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants

export const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false })

/** Whether only real folders lead to an absolute path. */
export const isDirect = (path: string): boolean => ancestorsOf(path).every((folder) => entryAt(folder || '/')?.isDirectory())

export function makeFolder(path: string): void {
  for (const folder of [...ancestorsOf(path).slice(1), path]) {
    const entry = entryAt(folder)
    if (!entry) mkdirSync(folder)
    else if (!entry.isDirectory()) throw new Error(`The sandbox needs a folder at ${folder}, which is a ${entry.isSymbolicLink() ? 'link' : 'file'}.`)
  }
}

const isInProc = (fd: number) => process.platform === 'linux' && readlinkSync(`/proc/self/fd/${fd}`).startsWith('/proc/')

/** Commands can plant pipes, which would block the agent, and links into /proc, which would lead to its memory. */
function withFile<Result>(path: string, flags: number, use: (fd: number) => Result): Result {
  const fd = openSync(path, flags | O_NONBLOCK)
  try {
    if (fstatSync(fd).isFile() && !isInProc(fd)) return use(fd)
    throw Object.assign(new Error(`${path} is not a regular file.`), { code: 'ENOENT' })
  } finally {
    closeSync(fd)
  }
}

export function readFile(path: string): Buffer | undefined {
  try {
    return withFile(path, O_RDONLY, (fd) => {
      if (fstatSync(fd).size > maxReadBytes) throw new Error(`${path} is over ${maxReadBytes / megabyte} MB, too large to read from a sandbox.`)
      return readFileSync(fd)
    })
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENXIO'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

function remove(file: string, root: string): void {
  if (!isDirect(file)) return
  rmSync(file, { force: true, recursive: true })
  try {
    // As in git, a folder goes with its last file.
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) rmdirSync(folder)
  } catch {}
}

function put(file: string, content: Buffer, mode: Change['mode']): void {
  makeFolder(dirname(file))
  if (mode === 'symlink' || !entryAt(file)?.isFile()) rmSync(file, { force: true, recursive: true })
  if (mode === 'symlink') return symlinkSync(content, file)
  // In place, so that a watcher of this one file keeps working, and never empty on the way.
  withFile(file, O_WRONLY | O_CREAT | O_NOFOLLOW, (fd) => {
    writeFileSync(fd, content)
    ftruncateSync(fd, content.length)
    fchmodSync(fd, mode === 'executable' ? 0o755 : 0o644)
  })
}

/** Deletions go first, since a file may give way to a folder of its name. */
export function applyChanges(changes: readonly Change[], root = guestRoot): void {
  const latest = [...new Map(changes.map((change) => [change.path, change])).values()]
  for (const { path, content } of latest) if (!content) remove(join(root, path), root)
  for (const { path, content, mode } of latest) if (content) put(join(root, path), content, mode)
}
