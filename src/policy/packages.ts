import { posix } from 'node:path'
import type { FileTree } from '../core/tree.ts'
import { byContent } from '../graph/facts/cache.ts'
import { joinPaths } from '../graph/paths.ts'
import type { Graph } from '../graph/types.ts'
import { isParseable } from '../syntax/parse.ts'
import { declaredIn, readPackage } from '../workspace/manifest.ts'
import { upFrom } from '../workspace/packages.ts'

/** Packages that a declared one makes importable, whatever the package manager. */
const brought: Record<string, string[]> = {
  'nuxt': [
    'vue', 'vue-router', 'h3', 'nitropack', 'nitro', 'ofetch', 'unstorage', 'defu', 'consola', 'vite', '@unhead/vue', '@nuxt/kit', '@nuxt/schema',
    '@vue/runtime-core', '@vue/compiler-sfc', '@vue/shared', '@vue/reactivity',
  ],
  '@nuxt/ui': ['tailwindcss', '@tanstack/vue-table'],
  '@pinia/nuxt': ['pinia'],
  '@vueuse/nuxt': ['@vueuse/core'],
  '@nuxtjs/i18n': ['vue-i18n'],
  '@unocss/nuxt': ['unocss'],
  '@nuxtjs/tailwindcss': ['tailwindcss'],
  'vite-plus': ['vite', 'vitest'],
}

const namesInManifest = byContent((path, content) => {
  const tree: FileTree = { paths: [path], read: () => content, mode: () => 'file' }
  try {
    const manifest = readPackage(tree, posix.dirname(path)) ?? {}
    return [...Object.keys(declaredIn(manifest)), ...(manifest.name ? [manifest.name] : [])]
  } catch {
    // A fixture's manifest may be broken on purpose. The project's own was read when it was detected.
    return []
  }
})

export function declaredBy(tree: FileTree, manifest: string): string[] {
  const content = tree.read(manifest)
  return content ? namesInManifest(manifest, content) : []
}

/** What the manifests above a file declare, and those of its app's layers. */
export function declaredFor(graph: Graph, path: string): Set<string> {
  const dirs = new Set([posix.dirname(path), ...graph.appOf(path).dirs].flatMap((dir) => upFrom(joinPaths(dir))))
  return new Set([...dirs].flatMap((dir) => declaredBy(graph.tree, joinPaths(dir, 'package.json'))))
}

export const isBrought = (declared: ReadonlySet<string>, name: string): boolean =>
  Object.entries(brought).some(([bringer, names]) => declared.has(bringer) && names.includes(name))

export const typesPackageOf = (name: string): string => `@types/${name.replace(/^@(.*)\//, '$1__')}`

/** The scripts whose text holds one of these words: a cheap way to find the few that are worth parsing. */
export function filesMentioning({ tree }: Graph, words: readonly string[]): string[] {
  if (words.length === 0) return []
  return tree.paths.filter((path) => isParseable(path) && words.some((word) => tree.read(path)?.includes(word)))
}
