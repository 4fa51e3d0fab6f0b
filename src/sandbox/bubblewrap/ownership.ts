import { chownSync, copyFileSync, readdirSync, statSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { entryAt } from '../agent/files.ts'
import { strangerId } from './layout.ts'
import { bind, diskFolder, mountAll, overlay, runTool } from './mount.ts'

/** Root's files must serve commands that run as a stranger. Everything here is for a box that root opens. */

const isOpen = ({ mode, uid }: Stats) => uid === strangerId || (mode & 0o004) !== 0

/** Judged by the top level alone, since walking a large `node_modules` would cost more than the rest of the start. */
export function isReadable(path: string): boolean {
  const top = statSync(path)
  return isOpen(top) && (!top.isDirectory() || readdirSync(path).every((name) => isOpen(entryAt(join(path, name)) ?? top)))
}

/** In an overlay this changes only the box's own view. */
export function handOver(path: string, except: string[] = []): void {
  const id = String(strangerId)
  const skipped = except.flatMap((folder) => ['-path', folder.replace(/[\\*?[]/g, '\\$&'), '-prune', '-o'])
  runTool('find', [path, ...skipped, '!', '-uid', id, '-exec', 'chown', '-h', `${id}:${id}`, '{}', '+'])
}

/** Covers a read-only mount that only root can read with a view that the stranger can. */
export function reveal(path: string): void {
  if (isReadable(path)) return
  const view = join(diskFolder(), 'view')
  if (statSync(path).isDirectory()) {
    const [source, target, type, options] = overlay(['.'], view, true)
    mountAll([[source, target, type, `${options},X-mount.mkdir`]], path)
    handOver(view)
  } else {
    copyFileSync(path, view)
    chownSync(view, strangerId, strangerId)
  }
  mountAll([bind(view, path, 'bind,ro,nosuid,nodev')])
}

export function becomeStranger(): void {
  process.setgroups!([])
  process.setgid!(strangerId)
  process.setuid!(strangerId)
}
