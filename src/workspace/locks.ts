import { isLocked } from '../core/paths.ts'
import type { FileTree } from '../core/tree.ts'
import { ancestorsOf } from '../sandbox/paths.ts'
import { dirOf, inDir } from './manifest.ts'

/** Where tools keep their caches inside `node_modules`. */
const toolCaches = ['.vite', '.vite-temp', '.vitest', '.cache', '.tmp', '.vue-global-types', '.nitro', '.c12', '.astro']

/** The fewest paths that cover every locked file. A folder stands for its files if anything in it would be locked, as in `test/`. */
export function lockedPaths(tree: FileTree): string[] {
  const outermost = (path: string) => ancestorsOf(path).find((folder) => isLocked(`${folder}/any`)) ?? path
  const open = new Set(tree.paths.filter((path) => !isLocked(path)).flatMap(ancestorsOf))
  return [...new Set(tree.paths.filter(isLocked).map((path) => (open.has(outermost(path)) ? path : outermost(path))))]
}

/** The folders inside locked ones that tools must be able to write: caches, and the builds of Nuxt apps that are test fixtures. */
export function scratchPaths(tree: FileTree, modules: string[]): string[] {
  const fixtures = tree.paths.filter((path) => /\/nuxt\.config\.[jt]s$/.test(path) && isLocked(path)).map(dirOf)
  const inside = (dirs: string[], names: string[]) => dirs.flatMap((dir) => names.map((name) => inDir(dir, name)))
  return [...inside(modules, toolCaches), ...inside(fixtures, ['.nuxt', '.output', 'node_modules'])]
}
