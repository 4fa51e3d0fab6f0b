import { isTestCode } from '../core/paths.ts'
import { isUnder, joinPaths, relativeTo } from '../graph/paths.ts'
import { readStaticConfig, type Value } from '../graph/static-config.ts'
import type { Graph } from '../graph/types.ts'

const bundled = /^((app|src)\/)?((components|composables|layouts|middleware|pages|plugins|stores|utils)\/|(app|error)\.vue$)|^(app|shared)\//

/** The folder of the app or layer that holds a file. */
export function layerOf(graph: Graph, path: string): string | undefined {
  return graph.appOf(path).dirs.filter((dir) => isUnder(dir, path)).sort((a, b) => b.length - a.length)[0]
}

/** The configs of a file's Nuxt app and its layers. Empty outside Nuxt. */
export function nuxtConfigsOf(graph: Graph, path: string): Value[] {
  if (layerOf(graph, path) === undefined) return []
  return graph.appOf(path).dirs.map((dir) => readStaticConfig(graph.tree, joinPaths(dir, 'nuxt.config'))).filter((config) => config !== undefined)
}

/** True in the folders of a Nuxt app whose code is built for both the server and the browser. */
export function isNuxtAppCode(graph: Graph, path: string): boolean {
  const layer = layerOf(graph, path)
  if (layer === undefined || isTestCode(path) || path.endsWith('.d.ts') || graph.sideOf(path) === 'server') return false
  return bundled.test(relativeTo(layer, path)) && nuxtConfigsOf(graph, path).length > 0
}

export const isToolConfig = (path: string): boolean => /(?<!(^|\/)app)\.config\.[cm]?[jt]s$/.test(path)
