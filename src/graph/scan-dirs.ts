import { posix } from 'node:path'
import picomatch from 'picomatch'
import { camelCase } from 'scule'
import { isTestFile } from '../core/paths.ts'
import type { FileTree } from '../core/tree.ts'
import { exportedNames, type Modules } from './exports.ts'
import { dirOf, isUnder, pathsUnder, relativeTo, withoutExtension } from './paths.ts'
import type { AutoImport, Route, Side } from './types.ts'

/** Files that a framework would pick up in a folder, at any depth. */
export function filesUnder(tree: FileTree, dir: string, extension: RegExp): string[] {
  return pathsUnder(tree.paths, dir).filter((path) => extension.test(path) && !isTestFile(path) && !/\/-[^/]*$|\.stories\.\w+$/.test(path))
}

export const scriptExtension = /\.[cm]?[jt]sx?$/
export const componentExtension = /(?<!\.d)\.(vue|[cm]?[jt]sx?)$/

/** The exports of the scripts that lie directly in a folder, or that a glob matches, as unimport finds them. */
export function scanExports(tree: FileTree, modules: Modules, dirOrGlob: string, side: Side): AutoImport[] {
  const { base, glob } = picomatch.scan(dirOrGlob)
  const matches = glob ? picomatch([glob, `${glob}/*`]) : (path: string) => !path.includes('/')
  const files = modules.factsOf(dirOrGlob) ? [dirOrGlob] : filesUnder(tree, base, scriptExtension).filter((path) => matches(relativeTo(base, path)))
  return files.flatMap((path) =>
    exportedNames(modules, path).map((name) => {
      if (name !== 'default') return { name, side, path }
      const stem = withoutExtension(posix.basename(path))
      const named = stem === 'index' ? posix.basename(dirOf(path)) : stem
      return { name: /[-_.]/.test(named) ? camelCase(named) : named, side, path, exported: name }
    }),
  )
}

/** The router's pattern for a file's path below its routes folder, without the extension. */
export function routePattern(stem: string): string {
  const segments = stem.split('/').filter((segment, at, all) => !/^\(.*\)$/.test(segment) && !(segment === 'index' && at === all.length - 1))
  const pattern = segments.join('/').replace(/\[(\[)?(\.\.\.)?([^[\]]*)\]\]?(\w)?/g, (_, optional, rest, name: string, next = '') => {
    const matcher = rest ? '(.*)*' : `${next && '()'}${optional ? '?' : ''}`
    return `:${name.replace(/\W/g, '') || '_'}${matcher}${next}`
  })
  return `/${pattern}`
}

/** Pages by file name. A page with a folder of the same name wraps the pages in it. */
export function scanPages(tree: FileTree, { factsOf }: Modules, dir: string): Route[] {
  return filesUnder(tree, dir, componentExtension).map((path) => {
    const own = factsOf(path)?.page.path
    const stem = withoutExtension(relativeTo(dir, path)).replace(/(?<=^|\/)index\/|\.(client|server)$/g, '')
    return { pattern: own?.startsWith('/') ? own : routePattern(stem), path }
  })
}

export function parentPages(pages: readonly Route[], page: string): string[] {
  return pages.map(({ path }) => path).filter((path) => isUnder(withoutExtension(path), page))
}

/** Keeps the first of the items that share a key. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...Map.groupBy(items, keyOf).values()].map(([first]) => first!)
}
