import picomatch from 'picomatch'
import { isTestCode } from '../core/paths.ts'
import { type Modules, originOf } from './exports.ts'
import { memoise } from './facts/cache.ts'
import type { Resolver } from './resolve.ts'
import { matchRoutes } from './routes.ts'
import type { App, Edge, Side } from './types.ts'

export type Target = Edge['to']
export type Answer = readonly Target[]

/** All that linking one file can ask about the rest of its tree. */
export interface Answers {
  /** The file behind a specifier. */
  file(specifier: string): Answer
  /** Where a name that `path` exports is declared. */
  origin(name: string, path: string): Answer
  /** The file that provides an auto-import, then where the name is declared. */
  autoImport(name: string): Answer
  component(name: string): Answer
  glob(pattern: string): Answer
  /** The server routes that answer a URL. */
  route(url: string, method?: string): Answer
}

const nothing: Answer = []
const listOf = (target: Target | undefined): Answer => (target ? [target] : nothing)

function answersIn(app: App, origin: Answers['origin']) {
  const names = Map.groupBy(app.autoImports, ({ name }) => name)
  const components = new Map(app.components.toReversed().map(({ name, path }) => [name, path]))
  const autoImportsOf = (...sides: Side[]) =>
    memoise((name): Answer => {
      const found = names.get(name)?.find(({ path, side }) => path !== undefined && sides.includes(side))
      return found?.path === undefined ? nothing : [{ path: found.path }, ...origin(found.exported ?? name, found.path)]
    })
  const routes = memoise((method) => memoise((url): Answer => matchRoutes(app.apiRoutes, url, method).map(({ path }) => ({ path }))))
  return {
    autoImports: { app: autoImportsOf('app', 'shared'), server: autoImportsOf('server', 'shared'), shared: autoImportsOf('shared'), test: autoImportsOf('app', 'shared', 'server') },
    component: memoise((name): Answer => {
      const path = components.get(components.has(name) ? name : name.replace(/^Lazy/, ''))
      return path === undefined ? nothing : [origin('default', path)[0] ?? { path }]
    }),
    route: (url: string, method = '') => routes(method)(url),
  }
}

/** A tree's answers, as each of its files sees them. */
export function createAnswers(paths: readonly string[], modules: Modules & Resolver, appOf: (path: string) => App): (from: string) => Answers {
  const origins = memoise((path: string) => memoise((name) => listOf(originOf(modules, path, name))))
  const origin = (name: string, path: string) => origins(path)(name)
  const byApp = memoise((app: App) => answersIn(app, origin))
  const matching = memoise((pattern): Answer => {
    const matches = picomatch(pattern.replace(/[[\]()]/g, '\\$&'))
    return paths.filter((path) => matches(path)).map((path) => ({ path }))
  })
  return (from) => {
    const app = appOf(from)
    const { autoImports, component, route } = byApp(app)
    return {
      file(specifier) {
        const resolution = modules.resolveImport(from, specifier)
        return resolution.kind === 'local' ? [{ path: resolution.path }] : nothing
      },
      origin,
      autoImport: autoImports[isTestCode(from) ? 'test' : app.sideOf(from)],
      component,
      glob: (pattern) => (modules.expand(from, pattern) ?? []).flatMap(matching),
      route,
    }
  }
}
