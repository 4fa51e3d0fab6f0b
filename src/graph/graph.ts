import type { ProjectModel } from '../core/project.ts'
import type { FileTree } from '../core/tree.ts'
import { createAnswers } from './answers.ts'
import type { Modules } from './exports.ts'
import { factsReader, memoise } from './facts/cache.ts'
import { linkFile } from './link.ts'
import { isUnder } from './paths.ts'
import { createResolver, type Resolver } from './resolve.ts'
import type { App, Edge, Graph, SymbolNode } from './types.ts'

/** A framework's reading of one app. Its aliases come first, because finding the rest follows imports. */
export interface Conventions extends Pick<App, 'dirs' | 'aliases'> {
  /** For a language other than JavaScript: how files are read and imports resolved. */
  modules?: Modules & Resolver
  read(modules: Modules): Omit<App, 'dirs' | 'aliases'>
}

function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= compute())
}

/** Files are parsed and linked on demand: only `edgesTo` and `symbolsNamed` need all of them. The first app is the main one. */
export function buildGraph(tree: FileTree, project: ProjectModel, conventions: readonly Conventions[]): Graph {
  const owners = conventions.flatMap(({ dirs }, index) => dirs.map((dir) => ({ dir, index }))).sort((a, b) => b.dir.length - a.dir.length)
  const indexOf = (path: string) => owners.find(({ dir }) => isUnder(dir, path))?.index ?? 0
  const factsOf = conventions[0]!.modules?.factsOf ?? factsReader(tree)
  const resolver = conventions[0]!.modules ?? createResolver(tree, project.manifests, (path) => conventions[indexOf(path)]!)
  const { resolveImport } = resolver
  const apps = conventions.map(({ dirs, aliases, read }) => ({ dirs, aliases, ...read({ factsOf, resolveImport }) }))
  const appOf = (path: string) => apps[indexOf(path)]!
  const answersFor = createAnswers(tree.paths, { ...resolver, factsOf }, appOf)

  const symbolsIn = (path: string): SymbolNode[] => factsOf(path)?.symbols ?? []
  const edgesFrom = memoise((path: string): readonly Edge[] => {
    const facts = factsOf(path)
    return facts ? linkFile(answersFor(path), path, facts) : []
  })
  const byName = lazy(() => Map.groupBy(tree.paths.flatMap(symbolsIn), ({ name }) => name))
  const byTarget = lazy(() => {
    // This runs after every edit, and `flatMap` is slow.
    const groups = new Map<string, Edge[]>()
    for (const path of tree.paths) for (const edge of edgesFrom(path)) if (!groups.get(edge.to.path)?.push(edge)) groups.set(edge.to.path, [edge])
    return groups
  })
  const { autoImports, components, complete, pages, apiRoutes } = apps[0]!
  return {
    tree,
    project,
    apps,
    appOf,
    autoImports,
    components,
    complete,
    pages,
    apiRoutes,
    factsOf,
    resolveImport,
    symbolsIn,
    edgesFrom,
    sideOf: (path) => appOf(path).sideOf(path),
    symbolsNamed: (name) => byName().get(name) ?? [],
    edgesTo: (path) => byTarget().get(path) ?? [],
  }
}
