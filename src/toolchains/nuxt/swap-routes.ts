/** Runs in the box: Nitro bundles the whole server again for any edit. This lets the last bundle start with an edited route. */
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { parseSync } from 'oxc-parser'
import { scriptPath, sourcePath, swapsFile } from '../browser/places.ts'
import type { PackedServer } from '../vite/packs.ts'
import type { Swaps } from './swapped-routes.ts'

interface Bundler {
  load(options: { id: string }): Promise<{ code: string }>
  getModuleInfo(id: string): { importers: string[]; dynamicImporters: string[] }
}

/** An expression that loads one of our scripts in the server, past the bundler. */
export const requireOurs = (name: string): string => `process.getBuiltinModule('module').createRequire(${JSON.stringify(scriptPath(name))})(${JSON.stringify(scriptPath(name))})`

export const swappedRoutes = requireOurs('nuxt/swapped-routes')
export const isRoute = (file: string): boolean => /\/server\/(api|routes)\/[^?]*\.[jt]s$/.test(file) && sourcePath(file) !== undefined

/** The bundler keeps each module that it has loaded, so an edited route goes through its plugins under another name. */
const copies = new Map<string, string>()
const bundled = new Map<string, ReturnType<typeof partsOf>>()
let bundler: Bundler
let swaps: Swaps

/** Undefined unless a handler is all that the route exports. */
function partsOf(code: string) {
  const { program, module } = parseSync('route.mjs', code)
  const exported = program.body.find((node) => node.type === 'ExportDefaultDeclaration')
  if (!exported || exported.declaration.type.endsWith('Declaration') || module.staticExports.length > 1) return undefined
  const isInert = (node: (typeof program.body)[number]) => node === exported || node.type === 'ImportDeclaration' || node.type === 'FunctionDeclaration' || node.type === 'EmptyStatement'
  const effects = program.body.filter((node) => !isInert(node)).map(({ start, end }) => code.slice(start, end)).join('\n')
  return { handler: exported.declaration, imports: module.staticImports, effects }
}

/** The route's handler behind a stand-in, and what it imports on offer. */
function makeSwappable(code: string, file: string): string | undefined {
  const parts = partsOf(code)
  bundled.set(file, parts)
  if (!parts) return undefined
  const offers = parts.imports.flatMap(({ moduleRequest, entries }) =>
    entries.flatMap(({ importName: { kind, name }, localName }) => (kind === 'NamespaceObject' ? [] : `[${JSON.stringify(moduleRequest.value)}, ${JSON.stringify(name ?? 'default')}, () => ${localName.value}]`)))
  const { start, end } = parts.handler
  return `${code.slice(0, start)}${swappedRoutes}.standIn(${JSON.stringify(file)}, [${offers.join()}], (${code.slice(start, end)}))${code.slice(end)}`
}

/** The bundled route still loads, so it must do nothing as it loads that the edited one would not, and no other file may hold on to it. */
function canReplace(file: string, code: string): boolean {
  const [before, after] = [bundled.get(file), partsOf(code)]
  const { importers, dynamicImporters } = bundler.getModuleInfo(file)
  if (!before || !after || before.effects !== after.effects || [...importers, ...dynamicImporters].some((id) => sourcePath(id))) return false
  return before.imports.every(({ moduleRequest: { value } }) => after.imports.some(({ moduleRequest }) => moduleRequest.value === value))
}

export const swapPlugin = {
  name: 'mergeproof:swaps',
  buildEnd(this: Bundler): void {
    // oxlint-disable-next-line no-this-alias -- Rollup hands out its loader in no other way.
    bundler = this
  },
  load: { order: 'pre', handler: (id: string) => (copies.has(id) ? readFileSync(copies.get(id)!, 'utf8') : undefined) },
  transform: {
    order: 'post',
    handler(code: string, id: string) {
      const edited = isRoute(id) && !copies.has(id) && makeSwappable(code, id)
      return edited ? { code: edited, map: null } : undefined
    },
  },
}

/** For a new bundle, which has every edit in it. Returns the stamp that its server will answer with. */
export function forgetSwaps(bundle: string): string {
  writeFileSync(swapsFile, JSON.stringify((swaps = { bundle, stamp: bundle, routes: {} })))
  return bundle
}

/** Returns the stamp of a server that starts with these routes as they now are. Undefined if one needs the bundler. */
export async function offerSwaps(files: string[], vite: Pick<PackedServer, 'ssrTransform'>): Promise<string | undefined> {
  const stamp = randomUUID()
  for (const file of files) {
    const id = file.replace(/\.[jt]s$/, `.${stamp}$&`)
    copies.set(id, file)
    const { code: source } = await bundler.load({ id })
    const { code } = (await vite.ssrTransform(source, { mappings: '' }, '/route.js'))!
    if (!canReplace(file, source) || /__vite_ssr_(dynamic_import|import_meta)__|\brequire\(/.test(code)) return undefined
    swaps.routes[file] = code
  }
  writeFileSync(swapsFile, JSON.stringify((swaps = { ...swaps, stamp })))
  return stamp
}
