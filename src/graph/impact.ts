import { isCheckerConfig, isManifest, isTestCode, isTestFile } from '../core/paths.ts'
import { isParseable } from '../syntax/parse.ts'
import { testSetupOf } from './test-setup.ts'
import type { Edge, Graph, Impact } from './types.ts'

const config = /(^|\/)([\w.-]+\.config\.[cm]?[jt]s|\.nuxtrc|\.env[\w.]*|index\.html)$/
const styleSheet = /\.(css|pcss|postcss|scss|sass|less|styl)$/
const prose = /(^|\/)(LICENSE|CODEOWNERS|\.gitignore|\.editorconfig)[^/]*$|(^|\/)\.(github|vscode)\/|^(?!(.*\/)?(content|pages|src|app|server)\/).*\.md$/
/** A test with one of these imports starts the whole app or reads the tree, so edges do not show what it depends on. */
const opaqueImport = /^(node:)?(fs|child_process)\b|^(@nuxt\/test-utils(\/e2e|\/playwright)?|@playwright\/test|supertest|execa|tinyexec|tinyglobby|fast-glob|globby|glob)$|^(subprocess|runpy|pkgutil|importlib)$/

/** `paths` and every file that depends on them, in either graph. */
export function dependents(graphs: Graph[], paths: Iterable<string>, follows: (edge: Edge) => boolean = () => true): Set<string> {
  const reached = new Set(paths)
  for (const path of reached) for (const graph of graphs) for (const edge of graph.edgesTo(path)) if (follows(edge)) reached.add(edge.from.path)
  return reached
}

/** Files that may use a reached route or component through a URL or a name that is computed at run time. */
function possibleUsers(graphs: Graph[], after: Graph, reached: Set<string>): string[] {
  const routes = graphs.some(({ apiRoutes }) => apiRoutes.some(({ path }) => reached.has(path)))
  const unnamed = after.components.some(({ path }) => path && reached.has(path) && after.edgesTo(path).every(({ from }) => isTestCode(from.path)))
  return after.tree.paths.filter((path) => {
    const facts = after.factsOf(path)
    return facts && (!facts.parsed || (routes && facts.fetches.some(({ url }) => url === undefined)) || (unnamed && facts.dynamicTags))
  })
}

/** The tests and pages that a change to `paths` can affect. When edges cannot tell, it picks more. Those that are `inert` show only to a test that reads the tree. */
export function impactOf(before: Graph, after: Graph, paths: readonly string[], inert: readonly string[] = []): Impact {
  const graphs = [before, after]
  const changed = paths.filter((path) => !inert.includes(path) && (!prose.test(path) || graphs.some((graph) => graph.edgesTo(path).length > 0)))
  if (changed.length === 0 && inert.length === 0) return { tests: [], pages: [], everything: false }
  const app = after.apps[0]!
  const isImported = (path: string) => graphs.some((graph) => graph.edgesTo(path).some(({ from }) => from.path !== path))
  const pagePaths = new Set(graphs.flatMap(({ pages }) => pages.map(({ path }) => path)))
  const atRunTime = ({ from, to }: Edge) => !(pagePaths.has(to.path) && app.routeTables.includes(from.path))

  const certain = dependents(graphs, changed, atRunTime)
  const seeds = [...changed, ...possibleUsers(graphs, after, certain)]
  const forPages = dependents(graphs, seeds, atRunTime)
  const forTests = dependents(graphs, seeds)

  const isUntraceable = (path: string) =>
    isManifest(path) || isCheckerConfig(path) || styleSheet.test(path) || (isParseable(path) ? after.factsOf(path)?.parsed === false : !isImported(path))
  const everything =
    changed.some((path) => isUntraceable(path) && !isTestCode(path)) ||
    [...certain].some((path) => config.test(path) || graphs.some((graph) => graph.appOf(path).isGlobal(path)))

  const { configs, isLoaded } = testSetupOf(after)
  const isOpaque = (path: string) => after.factsOf(path)?.imports.some(({ specifier }) => opaqueImport.test(specifier))
  const unsure = dependents([after], [...changed, ...inert].every(isTestCode) ? [] : after.tree.paths.filter((path) => isOpaque(path) && (isTestCode(path) || isLoaded(path))))
  // Set-up files, mocks and snapshots serve tests that never import them.
  const servesAll = (path: string) => configs.has(path) || isLoaded(path) || (isTestCode(path) && !isTestFile(path) && !isImported(path))
  const allTests = everything || [...forTests].some(servesAll) || [...unsure].some(isLoaded)
  const tests = after.tree.paths.filter((path) => isTestFile(path) && (allTests || forTests.has(path) || unsure.has(path)))

  const mounts = (edge: Edge) => edge.kind !== 'fetches-route' && atRunTime(edge) && !isTypeUse(after, edge)
  const mountedBy = changed.filter((path) => path.endsWith('.vue') && after.factsOf(path)).map((path) => ({ path, users: dependents([after], [path], mounts) }))
  const pages = after.pages.flatMap((page) => {
    const roots = [page.path, ...app.wrappersOf(page.path)]
    const components = mountedBy.filter(({ users }) => roots.some((root) => users.has(root))).map(({ path }) => path)
    const affected = everything || [...roots, ...before.apps[0]!.wrappersOf(page.path)].some((root) => forPages.has(root))
    return affected ? [{ ...page, components }] : []
  })
  return { tests, pages, everything }
}

function isTypeUse(graph: Graph, { from, to, line }: Edge): boolean {
  const isType = graph.symbolsIn(to.path).some(({ name, kind }) => name === to.symbol && kind === 'type')
  return isType || Boolean(graph.factsOf(from.path)?.imports.some((fact) => fact.line === line && fact.typeOnly))
}
