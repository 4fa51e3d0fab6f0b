import { posix } from 'node:path'
import { pascalCase } from 'scule'
import { isTestCode } from '../../core/paths.ts'
import { type FileTree, readText } from '../../core/tree.ts'
import type { Conventions } from '../../graph/graph.ts'
import { dirOf, isUnder, joinPaths, withoutExtension } from '../../graph/paths.ts'
import { filesUnder, parentPages, scanExports, scanPages } from '../../graph/scan-dirs.ts'
import { field, fieldsOf, listOf, readStaticConfig, textOf, textsOf, type Value } from '../../graph/static-config.ts'
import type { Alias } from '../../graph/types.ts'
import { readRouteTable } from './conventions-router.ts'

function aliasesIn(root: string, setting: Value): Alias[] {
  const pairs = Array.isArray(setting) ? setting.map((entry) => [textOf(field(entry, 'find')), field(entry, 'replacement')] as const) : fieldsOf(setting)
  return pairs.flatMap(([find, value]) => {
    const target = textOf(value)
    return find ? [{ find, targets: [target && /^[./]/.test(target) ? joinPaths(root, `./${target}`) : `node_modules/${find}`] }] : []
  })
}

/** Vite with Vue. Without a Vite config this is plain TypeScript: no pages, and no names but the imported ones. */
export function viteConventions(tree: FileTree, root: string): Conventions {
  const configs = ['vite.config', 'vitest.config'].map((stem) => readStaticConfig(tree, joinPaths(root, stem)))
  const plugin = (name: RegExp) => listOf(field(configs[0], 'plugins')).find((entry) => name.test(textOf(field(entry, 'call')) ?? ''))
  const dirsOf = (entry: Value, key: string, otherwise: string[]) =>
    entry ? textsOf(field(entry, 'options', key) ?? otherwise).map((dir) => joinPaths(root, dir)) : []
  const [importer, registrar, fileRouter] = [/^auto-?imports?$/i, /^(vue)?components$/i, /^(vueRouter|pages)$/i].map(plugin)

  return {
    dirs: [root],
    aliases: configs.flatMap((config) => [field(config, 'resolve', 'alias'), field(config, 'test', 'alias')].flatMap((setting) => aliasesIn(root, setting))),
    read(modules) {
      const local = (from: string, specifier: string) => {
        const resolution = modules.resolveImport(from, specifier)
        return resolution.kind === 'local' ? resolution.path : undefined
      }
      const html = joinPaths(root, 'index.html')
      const scripts = (readText(tree, html) ?? '').matchAll(/<script\b[^>]*\bsrc=["']([^"']+)/g)
      const entries = [...scripts].flatMap(([, source = '']) => local(html, source.replace(/^(?=\w)/, './')) ?? [])
      const candidates = configs[0] ? tree.paths.filter((path) => isUnder(root, path) && /rout[^.]*\.[jt]s$|(^|\/)main\.[jt]s$/i.test(path) && !isTestCode(path)) : []
      const records = candidates.flatMap((table) => readRouteTable(tree, table, local).map((record) => ({ ...record, table })))
      const filePages = dirsOf(fileRouter, 'routesFolder', ['src/pages']).flatMap((dir) => scanPages(tree, modules, dir))
      const pages = [...records.filter(({ isLeaf }) => isLeaf).map(({ pattern, path }) => ({ pattern, path })), ...filePages]
      return {
        autoImports: dirsOf(importer, 'dirs', []).flatMap((dir) => scanExports(tree, modules, dir, 'app')),
        components: dirsOf(registrar, 'dirs', ['src/components'])
          .flatMap((dir) => filesUnder(tree, dir, /\.vue$/))
          .map((path) => ({ name: pascalCase(posix.basename(path.endsWith('/index.vue') ? dirOf(path) : withoutExtension(path))), path })),
        // Plugins and `app.component()` register components at run time, so the list is never known to be whole.
        complete: false,
        pages: pages.length === 0 && entries[0] ? [{ pattern: '/', path: entries[0] }] : pages,
        apiRoutes: [],
        routeTables: [...new Set(records.map(({ table }) => table))],
        wrappersOf: (page) => [...entries, ...records.flatMap(({ path, parents }) => (path === page ? parents : [])), ...parentPages(filePages, page)],
        sideOf: () => 'app',
        isGlobal: () => false,
      }
    },
  }
}
