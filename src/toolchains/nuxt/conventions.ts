import { kebabCase } from 'scule'
import type { Manifest } from '../../core/project.ts'
import type { FileTree } from '../../core/tree.ts'
import type { Modules } from '../../graph/exports.ts'
import type { Conventions } from '../../graph/graph.ts'
import { dirOf, isUnder, joinPaths, relativeTo, withoutExtension } from '../../graph/paths.ts'
import { componentExtension, filesUnder, parentPages, routePattern, scanExports, scanPages, scriptExtension, uniqueBy } from '../../graph/scan-dirs.ts'
import { field, listOf, textOf, textsOf } from '../../graph/static-config.ts'
import type { AutoImport, Route, Side } from '../../graph/types.ts'
import { ancestorsOf } from '../../sandbox/paths.ts'
import { scanComponents } from './conventions-components.ts'
import { readGenerated } from './conventions-generated.ts'
import { type Layer, readLayers } from './conventions-layers.ts'

const routeSuffix = /(?:\.(connect|delete|get|head|options|patch|post|put|trace))?(?:\.(?:dev|prod|prerender))?$/

function scanAutoImports(tree: FileTree, modules: Modules, layer: Layer, hasPinia: boolean): AutoImport[] {
  const setting = (...keys: string[]) => field(layer.config, ...keys)
  const either = (paths: string[], base: string) => paths.flatMap((path) => [layer.resolve(path, base), layer.resolve(path, layer.root)])
  const stores = textsOf(setting('pinia', 'storesDirs') ?? (hasPinia ? 'stores' : undefined))
  const dirs: Record<Side, string[]> = {
    app: [...['composables', 'utils'].map((dir) => layer.resolve(dir)), ...either([...textsOf(setting('imports', 'dirs')), ...stores], layer.src)],
    server: [joinPaths(layer.server, 'utils/**'), ...either(textsOf(setting('nitro', 'imports', 'dirs')), layer.server)],
    shared: ['utils', 'types'].map((dir) => joinPaths(layer.shared, dir)),
  }
  return (['app', 'server', 'shared'] as const).flatMap((side) => [...new Set(dirs[side])].flatMap((dir) => scanExports(tree, modules, dir, side)))
}

function scanServerRoutes(tree: FileTree, { server }: Layer): Route[] {
  return ['api', 'routes'].flatMap((name) =>
    filesUnder(tree, joinPaths(server, name), /(?<!\.d)\.[cm]?[jt]sx?$/).map((path) => {
      const stem = withoutExtension(relativeTo(server, path)).replace(/^routes\//, '')
      const method = routeSuffix.exec(stem)?.[1]?.toUpperCase()
      return { pattern: routePattern(stem.replace(routeSuffix, '')), path, ...(method && { method }) }
    }),
  )
}

/** Layouts or middleware, by the name that a page would give. */
function scanNamed(tree: FileTree, layers: Layer[], folder: string, extension: RegExp): { name: string; path: string }[] {
  return layers.flatMap(({ dir }) =>
    filesUnder(tree, dir(folder), extension).map((path) => {
      const words = kebabCase(withoutExtension(relativeTo(dir(folder), path)).replace(/\/index$/, '')).split('-')
      return { name: words.filter((word, at) => word !== words[at - 1]).join('-'), path }
    }),
  )
}

/** Plugins and handlers that the config names by their path, wherever they lie. */
function registeredIn({ config, root, src, server, resolve }: Layer): string[] {
  const lists = [['plugins'], ['serverHandlers'], ['nitro', 'plugins'], ['nitro', 'handlers'], ['nitro', 'errorHandler']].flatMap((keys) => listOf(field(config, ...keys)))
  const paths = lists.flatMap((entry) => textOf(field(entry, 'src') ?? field(entry, 'handler') ?? entry) ?? [])
  return paths.flatMap((path) => [root, src, server].map((base) => resolve(path, base).replace(scriptExtension, '')))
}

function globalDirsOf({ root, src, server, dir }: Layer): string[] {
  const inside = (base: string, ...names: string[]) => names.map((name) => joinPaths(base, name))
  const named = [dir('plugins'), dir('modules')]
  return [...named, ...inside(root, 'modules', 'i18n'), ...inside(server, 'middleware', 'plugins'), ...inside(src, 'router.options', 'app/router.options')]
}

const moduleNamesOf = ({ config }: Layer) => listOf(field(config, 'modules')).flatMap((entry) => textOf(listOf(entry)[0]) ?? [])

/** Modules that the config names by their path, and the schema. Nuxt runs both as it starts, and nothing imports them. */
function startUpPlacesOf(layer: Layer): string[] {
  const local = moduleNamesOf(layer).filter((name) => /^[.~]|^@@?\//.test(name))
  return [...local, 'nuxt.schema.ts'].map((name) => layer.resolve(name, layer.root).replace(scriptExtension, ''))
}

/** Nuxt 3 and 4, read from nuxt.config and the folders. What installed modules add comes from `.nuxt` under `installedDir`. */
export function nuxtConventions(tree: FileTree, manifests: readonly Manifest[], root: string, installedDir?: string): Conventions {
  const layers = readLayers(tree, manifests, root)
  const moduleNames = layers.flatMap(moduleNamesOf)
  const generated = installedDir === undefined ? undefined : readGenerated(installedDir, root, textOf(field(layers[0]!.config, 'buildDir')))
  const stems = layers.flatMap(startUpPlacesOf).flatMap((place) => [place, joinPaths(place, 'index'), joinPaths(place, 'module')])
  const startUpFiles = stems.flatMap((stem) => ['ts', 'mts', 'js', 'mjs'].map((extension) => `${stem}.${extension}`)).filter((path) => tree.mode(path))
  const globalDirs = [...layers.flatMap(globalDirsOf), ...layers.flatMap(registeredIn), ...startUpFiles.flatMap((path) => [withoutExtension(path), joinPaths(dirOf(path), 'runtime')])]
  const layerAliases = layers.slice(1).map((layer) => ({ find: `#layers/${textOf(field(layer.config, '$meta', 'name')) ?? layer.root.split('/').at(-1)}`, targets: [layer.root] }))

  return {
    dirs: layers.map((layer) => layer.root),
    aliases: [...layers.flatMap(({ aliases }) => aliases), ...layerAliases],
    read(modules) {
      const own = {
        autoImports: layers.flatMap((layer) => scanAutoImports(tree, modules, layer, moduleNames.includes('@pinia/nuxt'))),
        components: layers.flatMap((layer) => scanComponents(tree, layer)),
        apiRoutes: uniqueBy(layers.flatMap((layer) => scanServerRoutes(tree, layer)), ({ pattern, method }) => `${method} ${pattern}`),
      }
      const files = layers.flatMap(({ dir }) => scanPages(tree, modules, dir('pages')))
      const shell = layers.flatMap(({ src }) => ['app.vue', 'App.vue'].map((name) => joinPaths(src, name))).find((path) => modules.factsOf(path))
      const layouts = scanNamed(tree, layers, 'layouts', componentExtension)
      const middleware = scanNamed(tree, layers, 'middleware', scriptExtension)
      // A parent and its index page share a URL, which the index page stands for.
      const folders = new Set(files.flatMap(({ path }) => ancestorsOf(path)))
      const isParent = ({ path }: Route) => folders.has(withoutExtension(path))
      const pages = uniqueBy(files.toSorted((a, b) => Number(isParent(a)) - Number(isParent(b))), ({ pattern }) => pattern)

      function wrappersOf(page: string): string[] {
        const outer = [...parentPages(files, page), ...(shell ? [shell] : [])]
        const metas = [page, ...outer].flatMap((path) => modules.factsOf(path)?.page ?? [])
        const pick = (all: typeof layouts, names: string[]) => all.filter(({ name }) => names.includes('*') || names.some((wanted) => kebabCase(wanted) === name))
        const named = metas.flatMap((meta) => meta.layouts)
        const used = [...pick(layouts, metas[0]?.layouts.length ? named : [...named, 'default']), ...pick(middleware, metas.flatMap((meta) => meta.middleware))]
        const always = middleware.filter(({ name }) => name.endsWith('-global'))
        return [...outer, ...[...used, ...always].map(({ path }) => path)].filter((path) => path !== page)
      }

      return {
        ...(generated ? generated.completing(own, modules) : own),
        complete: generated !== undefined,
        pages: pages.length === 0 && shell ? [{ pattern: '/', path: shell }] : pages,
        routeTables: [],
        startUpFiles,
        wrappersOf,
        sideOf: (path) => (layers.some(({ server }) => isUnder(server, path)) ? 'server' : layers.some(({ shared }) => isUnder(shared, path)) ? 'shared' : 'app'),
        isGlobal: (path) => globalDirs.some((dir) => isUnder(dir, path) || withoutExtension(path) === dir),
      }
    },
  }
}
