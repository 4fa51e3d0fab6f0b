import { exportedNames, type Modules } from '../../graph/exports.ts'
import { byContent } from '../../graph/facts/cache.ts'
import { readInstalled } from '../../graph/installed.ts'
import { dirOf, isUnder, joinPaths } from '../../graph/paths.ts'
import type { App, AutoImport, Component, Route } from '../../graph/types.ts'

type Provided = Pick<App, 'autoImports' | 'components' | 'apiRoutes'>

interface Entry {
  name: string
  specifier: string
  method?: string
}

// Nuxt writes these files one entry to a line, in a form that has held since 3.0.
const declared = byContent((_, content): Entry[] => {
  const text = content.toString('utf8')
  const values = text.matchAll(/^\s*(?:export )?const ([\w$]+):.*?(?:typeof import\(['"]([^'"]+)|$)/gm)
  const types = text.matchAll(/^\s*export type \{(.*)\} from ['"]([^'"]+)/gm)
  return [...values, ...types].flatMap(([, names = '', specifier = '']) =>
    names.split(',').map((name) => ({ name: name.trim().split(' ').at(-1)!, specifier })),
  )
})

const routed = byContent((_, content): Entry[] =>
  [...content.toString('utf8').matchAll(/^\s*'(\/.*)': \{$([^]*?)^\s*\}/gm)].flatMap(([, pattern = '', body = '']) =>
    [...body.matchAll(/'(\w+)':.*?import\('([^']+)/g)].map(([, method = '', specifier = '']) => ({
      name: pattern.replace(/\*\*(?::(\w+))?/, (_all, name = '_') => `:${name}(.*)*`),
      specifier,
      ...(method !== 'default' && { method: method.toUpperCase() }),
    })),
  ),
)

const declarationFiles = { app: 'types/imports.d.ts', server: 'types/nitro-imports.d.ts', shared: 'types/shared-imports.d.ts' } as const

/** What `nuxt prepare` listed. Undefined if it has not run. */
export function readGenerated(installedDir: string, root: string, buildDir = '.nuxt') {
  const dir = joinPaths(root, buildDir)
  function read(file: string, parse: typeof declared): (Entry & { place?: string; external: boolean })[] {
    const path = joinPaths(dir, file)
    const content = readInstalled(installedDir, path)
    return (content ? parse(path, content) : []).map((entry) => {
      const place = entry.specifier.startsWith('.') ? joinPaths(dirOf(path), entry.specifier) : undefined
      return { ...entry, place, external: place === undefined || isUnder(dir, place) || /(^|\/)(node_modules\/|#)|^\.\.\//.test(place) }
    })
  }
  const components = read('components.d.ts', declared)
  if (components.length === 0) return undefined

  /** The list may be stale, so an entry for one of the repository's own files counts only while the tree bears it out. */
  function completing(own: Provided, modules: Modules): Provided {
    const inTree = (place = '') => {
      const resolution = modules.resolveImport('', `./${place}`)
      return resolution.kind === 'local' ? resolution.path : undefined
    }
    const scanned = new Set([...own.components, ...own.apiRoutes].map(({ path }) => path))
    const unscanned = (place?: string) => [inTree(place)].filter((path) => path !== undefined).filter((path) => !scanned.has(path))
    const taken = new Set(own.autoImports.flatMap(({ name, side }) => (side === 'shared' ? ['app', 'server', side] : [side]).map((at) => `${at} ${name}`)))
    const names = new Set(components.map(({ name }) => name))

    const autoImports = (['app', 'server', 'shared'] as const).flatMap((side) =>
      read(declarationFiles[side], declared).flatMap(({ name, place, external }): AutoImport[] => {
        if (external) return [{ name, side }]
        const path = taken.has(`${side} ${name}`) ? undefined : inTree(place)
        return path && exportedNames(modules, path).includes(name) ? [{ name, side, path }] : []
      }),
    )
    const added = components
      .filter(({ name }) => name !== 'componentNames' && !(name.startsWith('Lazy') && names.has(name.slice(4))))
      .flatMap(({ name, place, external }): Component[] => (external ? [{ name, installed: place }] : unscanned(place).map((path) => ({ name, path }))))
    const apiRoutes = read('types/nitro-routes.d.ts', routed).flatMap(({ name, method, place, specifier, external }): Route[] =>
      (external ? [place ?? specifier] : unscanned(place)).map((path) => ({ pattern: name, path, ...(method && { method }) })),
    )
    return { autoImports: [...own.autoImports, ...autoImports], components: [...own.components, ...added], apiRoutes: [...own.apiRoutes, ...apiRoutes] }
  }
  return { completing }
}
