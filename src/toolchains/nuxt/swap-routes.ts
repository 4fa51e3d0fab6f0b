/** Runs in the box: Nitro bundles the whole server again for any edit. This hands an edited route to the server that is running. */
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { parseSync } from 'oxc-parser'
import { scriptPath, sourcePath, swapsFile } from '../browser/places.ts'
import type { PackedServer } from '../vite/packs.ts'
import type { Swaps } from './swapped-routes.ts'

interface Bundler {
  load(options: { id: string }): Promise<{ code: string }>
}

/** An expression that loads one of our scripts in the server, past the bundler. */
export const requireOurs = (name: string): string => `process.getBuiltinModule('module').createRequire(${JSON.stringify(scriptPath(name))})(${JSON.stringify(scriptPath(name))})`

export const swappedRoutes = requireOurs('nuxt/swapped-routes')
export const isRoute = (file: string): boolean => /\/server\/(api|routes)\/[^?]*\.[jt]s$/.test(file) && sourcePath(file) !== undefined

/** The bundler keeps each module that it has loaded, so an edited route goes through its plugins under another name. */
const copies = new Map<string, string>()
let bundler: Bundler
let swaps: Swaps

/** The route's handler behind a stand-in, and what it imports on offer. Undefined unless the handler is all that it exports. */
function makeSwappable(code: string, file: string): string | undefined {
  const { program, module } = parseSync('route.mjs', code)
  const exported = program.body.find((node) => node.type === 'ExportDefaultDeclaration')
  if (!exported || exported.declaration.type.endsWith('Declaration') || module.staticExports.length > 1) return undefined
  const offers = module.staticImports.flatMap(({ moduleRequest, entries }) =>
    entries.flatMap(({ importName: { kind, name }, localName }) => (kind === 'NamespaceObject' ? [] : `[${JSON.stringify(moduleRequest.value)}, ${JSON.stringify(name ?? 'default')}, () => ${localName.value}]`)))
  const { start, end } = exported.declaration
  return `${code.slice(0, start)}${swappedRoutes}.standIn(${JSON.stringify(file)}, [${offers.join()}], (${code.slice(start, end)}))${code.slice(end)}`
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

/** Returns the stamp of a server that has taken in these routes as they now are. Throws if one needs the bundler. */
export async function offerSwaps(files: string[], vite: Pick<PackedServer, 'ssrTransform'>): Promise<string> {
  const stamp = randomUUID()
  for (const file of files) {
    const id = file.replace(/\.[jt]s$/, `.${stamp}$&`)
    copies.set(id, file)
    const { code } = (await vite.ssrTransform((await bundler.load({ id })).code, { mappings: '' }, '/route.js'))!
    if (/__vite_ssr_(dynamic_import|import_meta|exportAll)__|\brequire\(/.test(code)) throw new Error(`${file} loads modules as it runs.`)
    swaps.routes[file] = code
  }
  writeFileSync(swapsFile, JSON.stringify((swaps = { ...swaps, stamp })))
  return stamp
}
