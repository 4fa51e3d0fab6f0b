import { join } from 'node:path'
import { ancestorsOf } from '../paths.ts'
import { entryAt, isDirect } from './files.ts'

/** The locked paths that the tree at `root` holds. One below a link is refused, since its lock would fall somewhere else. */
export function existingLocks(root: string, locked: readonly string[]): string[] {
  return locked.filter((path) => {
    if (isDirect(join(root, path))) return entryAt(join(root, path))
    const link = ancestorsOf(path).find((folder) => isDirect(join(root, folder)) && entryAt(join(root, folder))?.isSymbolicLink())
    if (link) throw new Error(`The sandbox cannot lock ${path}, because ${link} is a link.`)
    return false
  })
}
