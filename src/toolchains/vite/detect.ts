import { type FileTree, readText } from '../../core/tree.ts'
import { dirOf, inDir } from '../../workspace/manifest.ts'

/** Folders that hold a Vite app. A library also has a Vite config, but no page to serve. */
export function viteRoots(tree: FileTree): string[] {
  const usesVite = (path: string) => /(^|\/)vite\.config\.[cm]?[jt]s$/.test(path) || (/(^|\/)package\.json$/.test(path) && /"vite"\s*:/.test(readText(tree, path) ?? ''))
  const dirs = new Set(tree.paths.filter(usesVite).map(dirOf))
  return [...dirs].filter((dir) => ['index.html', 'src/index.html'].some((page) => tree.mode(inDir(dir, page))))
}
