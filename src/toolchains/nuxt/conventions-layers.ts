import type { Manifest } from '../../core/project.ts'
import type { FileTree } from '../../core/tree.ts'
import { expandAliases } from '../../graph/aliases.ts'
import { dirOf, joinPaths, pathsUnder } from '../../graph/paths.ts'
import { field, fieldsOf, listOf, readStaticConfig, textOf, type Value } from '../../graph/static-config.ts'
import type { Alias } from '../../graph/types.ts'

export interface Layer {
  root: string
  src: string
  server: string
  shared: string
  config: Value
  aliases: Alias[]
  /** A path from the config, which may start with an alias and is otherwise relative to `base`. */
  resolve(path: string, base?: string): string
  /** A folder in `src` that `dir` in the config can rename. */
  dir(name: string): string
}

const appEntry = /^(app\.vue|App\.vue|error\.vue|app\.config\.\w+|(assets|components|composables|layouts|middleware|pages|plugins|stores|utils)\/)/

function readLayer(tree: FileTree, root: string): Layer {
  const config = readStaticConfig(tree, joinPaths(root, 'nuxt.config'))
  const setting = (...keys: string[]) => textOf(field(config, ...keys))
  const has = (dir: string) => pathsUnder(tree.paths, dir).length > 0
  // The version does not imply the layout: Nuxt 3 can opt in to `app/`, and Nuxt 4 falls back to the root.
  const app = joinPaths(root, 'app')
  const usesApp = pathsUnder(tree.paths, app).some((path) => appEntry.test(path.slice(app.length + 1)))
  const src = joinPaths(root, setting('srcDir') ?? (usesApp ? 'app' : '.'))
  const server = joinPaths(root, setting('serverDir') ?? 'server')
  const shared = joinPaths(root, setting('dir', 'shared') ?? 'shared')
  const folders = { '~~': root, '@@': root, '~': src, '@': src, '#shared': shared, '#server': server, assets: joinPaths(src, 'assets') }
  const builtIn = Object.entries(folders).map(([find, target]) => ({ find, targets: [target] }))
  const resolve = (path: string, base = src) => expandAliases(builtIn.slice(0, -1), path)?.[0] ?? joinPaths(base, path)
  const custom = [field(config, 'alias'), field(config, 'vite', 'resolve', 'alias'), field(config, 'nitro', 'alias')].flatMap(fieldsOf)
  const aliases = custom.map(([find, value]) => {
    const target = textOf(value)
    return { find, targets: target && /^[.~]|^@@?\//.test(target) ? [resolve(target, root), resolve(target)] : [`node_modules/${find}`] }
  })
  return {
    root,
    src,
    server: setting('serverDir') || has(server) || !has(joinPaths(src, 'server')) ? server : joinPaths(src, 'server'),
    shared,
    config,
    aliases: [...aliases, ...builtIn],
    resolve,
    dir: (name) => resolve(setting('dir', name) ?? name),
  }
}

/** The app in `root`, then each layer that the tree holds, in order of priority. */
export function readLayers(tree: FileTree, manifests: readonly Manifest[], root: string): Layer[] {
  const local = tree.paths.filter((path) => /\/nuxt\.config\.\w+$/.test(path) && dirOf(dirOf(path)) === joinPaths(root, 'layers')).map(dirOf)
  const layers = new Map<string, Layer>()
  function add(dir: string, scanned: string[] = []): void {
    if (layers.has(dir)) return
    const layer = readLayer(tree, dir)
    layers.set(dir, layer)
    const extended = listOf(field(layer.config, 'extends')).flatMap((entry) => {
      const source = textOf(listOf(entry)[0]) ?? ''
      return /^[.~]/.test(source) ? layer.resolve(source, dir) : (manifests.find(({ name }) => name === source)?.dir ?? [])
    })
    for (const next of [...scanned, ...extended]) add(next)
  }
  add(root, local.toReversed())
  return [...layers.values()]
}
