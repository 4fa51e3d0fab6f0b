import { keyOf, sha256 } from '../core/hash.ts'
import { isCheckerConfig, isManifest, isTestCode, isTestFile } from '../core/paths.ts'
import { type Change, readText } from '../core/tree.ts'
import type { Graph } from '../graph/types.ts'
import { parseFile } from '../syntax/parse.ts'

/** What tools read once, as they start, as hashes. Each is '' where that is as on the base. */
export interface Shape {
  /** Configs, manifests, local modules and all that they import. */
  config: string
  /** The same, and what a dev server cannot be relied on to take in while it runs. */
  runtime: string
  /** All that generated code is made from: the above, which files exist, what is auto-imported, page metadata, data files. */
  layout: string
}

export const baseShape: Shape = { config: '', runtime: '', layout: '' }

const config = /(^|\/)([\w.-]+\.config\.[cm]?[jt]s|\.[\w.-]*(rc|ignore)|\.editorconfig|\.env[\w.]*|modules\/.*|\.config\/.*)$/
const typeConfig = /[jt]sconfig[^]*\.json$/
/** Nuxt and its modules read the names in these folders, and the content of some others, such as `server/db`. */
const nuxtSource = /(^|\/)((components|layouts|pages|composables|utils|stores|shared|types|lib|constants|server\/(api|routes|middleware))\/|(app|error)\.vue$)/
const autoImportFolder = /(^|\/)(composables|utils|stores|types)\//
const rescanned = /(^|\/)(components|composables|utils|stores)\/.*\.(vue|[jt]s)$/
const pageMetadata = /\b(definePage(Meta)?|defineRouteRules|defineI18nRoute)\([^]*?(\n\}\)|<\/script>)|<route\b[^]*?<\/route>/g
const typeDeclarations = ['TSInterfaceDeclaration', 'TSTypeAliasDeclaration']

/** A module's exported names, and its text around its interfaces and type aliases. Undefined if there is no such module. */
function withoutTypes({ tree, factsOf }: Graph, path: string): string | undefined {
  const facts = factsOf(path)
  if (!facts?.parsed || tree.mode(path) === 'symlink') return undefined
  const text = readText(tree, path)!
  const types = parseFile(path, text).scripts[0]!.result.program.body.filter((node) => typeDeclarations.includes((node.type === 'ExportNamedDeclaration' ? (node.declaration ?? node) : node).type))
  const rest = [0, ...types.map(({ end }) => end)].map((from, at) => text.slice(from, types[at]?.start).trim())
  return JSON.stringify([[...facts.exports.keys()], rest.filter(Boolean)])
}

export function differsInTypesAlone(before: Graph, after: Graph, path: string): boolean {
  const rest = /\.[cm]?ts$/.test(path) ? withoutTypes(after, path) : undefined
  return rest !== undefined && rest === withoutTypes(before, path)
}

/** The repository's own plugins for vue-tsc. A config names each in a string: a path from some folder, or a package of the workspace. */
function languagePlugins({ tree, project }: Graph, configs: string[]): string[] {
  const lists = configs.flatMap((path) => readText(tree, path)?.match(/vueCompilerOptions[^]*?plugins[^\]]*/g) ?? [])
  const names = lists.flatMap((list) => list.match(/(?<=["'`])[\w@./-]+(?=["'`])/g) ?? [])
  const packageOf = (name: string) => project.manifests.find((manifest) => `${name}/`.startsWith(`${manifest.name}/`))?.dir
  const places = names.flatMap((name) => (name.startsWith('.') ? name.replace(/^(\.+\/)+/, '') : packageOf(name)) || [])
  return places.flatMap((place) => tree.paths.filter((path) => ['/', '.'].some((end) => `/${path}/`.includes(`/${place}${end}`))))
}

function configFiles(graph: Graph): Set<string> {
  const configs = graph.tree.paths.filter((path) => config.test(path))
  const plugins = languagePlugins(graph, [...configs, ...graph.tree.paths.filter((path) => typeConfig.test(path))])
  const reached = new Set([...configs, ...plugins, ...graph.apps.flatMap(({ startUpFiles = [] }) => startUpFiles)])
  for (const path of reached) for (const { kind, to } of graph.edgesFrom(path)) if (kind !== 'fetches-route') reached.add(to.path)
  return reached
}

/** All that generated code can tell of a source file. Undefined for a file of which it may tell more. */
function outlineOf({ tree, project, factsOf, appOf }: Graph, path: string): string | undefined {
  const facts = factsOf(path)
  if (!facts || (project.toolchain === 'nuxt' && !nuxtSource.test(path) && !isTestFile(path))) return undefined
  const metadata = readText(tree, path)!.match(pageMetadata)
  if (!autoImportFolder.test(path) && !appOf(path).autoImports.some((name) => name.path === path)) return keyOf(metadata)
  if (!facts.parsed) return undefined
  const kindOf = (name: string) => facts.symbols.filter((symbol) => symbol.name === name).map(({ kind }) => kind === 'type')
  const exports = [...facts.exports].map(([exported, { name, specifier }]) => [exported, specifier, kindOf(name)])
  return keyOf(exports, facts.starExports, metadata)
}

export function shapeOf(before: Graph, after: Graph, changes: readonly Change[]): Shape {
  const configs = configFiles(before).union(configFiles(after))
  const parts = { config: [] as unknown[], runtime: [] as unknown[], layout: [] as unknown[] }
  for (const { path, content } of changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const isConfig = (configs.has(path) && !differsInTypesAlone(before, after, path)) || config.test(path) || isManifest(path) || isCheckerConfig(path)
    const outline = isConfig ? undefined : outlineOf(after, path)
    if (outline && outline === outlineOf(before, path)) continue
    const part = [path, outline ?? (content && sha256(content))]
    parts.layout.push(part)
    if (isConfig || !(isTestCode(path) || /^[^/]*\.md$/.test(path) || (rescanned.test(path) && after.sideOf(path) === 'app'))) parts.runtime.push(part)
    if (isConfig) parts.config.push(part)
  }
  const hash = (list: unknown[]) => (list.length ? keyOf(list) : '')
  return { config: hash(parts.config), runtime: hash(parts.runtime), layout: hash(parts.layout) }
}
