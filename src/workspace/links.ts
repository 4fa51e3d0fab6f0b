import { lchownSync, linkSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { join, posix } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { guestRoot } from '../sandbox/types.ts'
import { isInside } from './files.ts'

/**
 * A link's target in a form that cannot lead out of the tree, or undefined if it has none.
 * Only leading `..` parts remain, and those climb real folders, so chains of such links stay inside too.
 */
function containedTarget(root: string, path: string): string | undefined {
  const folder = posix.dirname(`${guestRoot}/${path}`)
  const target = posix.resolve(folder, readlinkSync(join(root, path)))
  return isInside(target, guestRoot) ? posix.relative(folder, target) || '.' : undefined
}

/** Makes what a box wrote safe to read on the host: only folders, files and links that stay inside remain. */
export function contain(root: string, prefix = ''): void {
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name
    if (entry.isDirectory()) contain(root, `${path}/`)
    else if (!entry.isFile()) {
      const target = entry.isSymbolicLink() ? containedTarget(root, path) : undefined
      if (target && target === readlinkSync(join(root, path))) continue
      rmSync(join(root, path))
      if (target) symlinkSync(target, join(root, path))
    }
  }
}

/** Hard-links the files of `from` into `to`, where they take no room. What `to` already holds wins. */
export async function linkInto(to: string, from: string, prefix = '', isNew = false): Promise<void> {
  for (const entry of readdirSync(join(from, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name
    const present = isNew ? undefined : lstatSync(join(to, path), { throwIfNoEntry: false })
    if (present && !(present.isDirectory() && entry.isDirectory())) continue
    if (entry.isDirectory()) {
      if (!present) mkdirSync(join(to, path))
      await linkInto(to, from, `${path}/`, !present)
    } else if (entry.isFile()) linkSync(join(from, path), join(to, path))
    else {
      const target = containedTarget(from, path)
      if (!target) continue
      symlinkSync(target, join(to, path))
    }
    // Hard links keep their owner, and TypeScript refuses to load a package whose folders have another.
    if (!present && !entry.isFile()) lchownSync(join(to, path), lstatSync(join(from, path)).uid, -1)
  }
  await setImmediate()
}
