/** Runs in the box: a dev server sends a page hundreds of modules, and each request costs the browser more than the code does. This sends them in a few packs. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import { keyOf, sha256 } from '../../core/hash.ts'
import { bodyParameters, runPacks } from './pack-loader.ts'

export interface PackedServer {
  config: { base: string }
  middlewares: { use(handler: (request: IncomingMessage & { originalUrl?: string }, response: ServerResponse, next: () => void) => void): void }
  transformRequest(url: string): Promise<{ code: string } | null>
  ssrTransform(code: string, map: object, url: string): Promise<{ code: string; deps?: string[] } | null>
}

interface Module {
  key: string
  /** What Vite would have sent. */
  source: string
  body: string
  hash: string
  imports: string[]
}

const idLength = 12
const forGood = 'max-age=31536000, immutable'
/** Vite's runners let an export that is read too early be undefined. A browser throws. */
const lenientExport = /^(__vite_ssr_exportName__\(.*?, \(\) => \{) try \{( return .*? )\} catch \{\}/gm

/** Where a browser would fetch an import from, without the origin. Undefined for another origin. */
function resolve(specifier: string, importer: string): string | undefined {
  const url = new URL(specifier, `http://app${importer}`)
  return url.host === 'app' ? url.pathname + url.search : undefined
}

function servePacks(server: PackedServer, isEntry: RegExp): void {
  const { base } = server.config
  const places = { base, packsUrl: `${base}@mergeproof/packs`, unpacked: `${base}@vite/client` }
  const modules = new Map<string, Module>()
  const packs = new Map<string, Module[]>()

  /** Vite is asked every time, so that a pack is never staler than its own answer would be. */
  async function compile(key: string): Promise<Module> {
    const url = decodeURI(key.slice(base.length - 1)).replace(/^\/@id\//, '').replace('__x00__', '\0').replace(/([?&])import=?(&|$)/, '$1').replace(/[?&]$/, '')
    const source = (await server.transformRequest(url))?.code
    if (source === undefined) throw new Error(`Vite does not serve ${key}.`)
    if (modules.get(key)?.source === source) return modules.get(key)!
    const { code, deps = [] } = (await server.ssrTransform(source, { mappings: '' }, '/module.js'))!
    const body = code.replace(/^#!.*/, '').replace(lenientExport, '$1$2')
    const imports = deps.flatMap((specifier) => resolve(specifier, key) ?? []).filter((found) => found.startsWith(base) && found !== places.unpacked)
    return modules.set(key, { key, source, body, hash: sha256(body), imports }).get(key)!
  }

  /** The packs with all that `root` imports, but for what the page holds. Installed code is kept apart, and so stays in the browser's caches. */
  async function list(root: string, held: string[]): Promise<string> {
    const seen = new Set(held.flatMap((id) => packs.get(id) ?? []).map(({ key }) => key))
    async function gather(key: string): Promise<Module[]> {
      if (seen.has(key)) return []
      seen.add(key)
      const module = await compile(key)
      return [module, ...(await Promise.all(module.imports.map(gather))).flat()]
    }
    const wanted = (await gather(root)).sort((a, b) => (a.key < b.key ? -1 : 1))
    const ids = [...Map.groupBy(wanted, ({ key }) => key.includes('/node_modules/')).values()].map((members) => {
      const id = keyOf(members.map(({ key, hash }) => key + hash)).slice(0, idLength)
      packs.set(id, members)
      return id
    })
    return `${ids.map((id) => `import _${id} from '${places.packsUrl}?id=${id}'\n`).join('')}export default [${ids.map((id) => `_${id}`)}]`
  }

  function pack(id: string): string {
    const bodies = packs.get(id)!.map(({ key, body }) => `${JSON.stringify(key)}: async function (${bodyParameters}) {${body}\n}`)
    return `export default { id: '${id}', bodies: {\n${bodies.join(',\n')}\n} }`
  }

  server.middlewares.use((request, response, next) => {
    const { pathname, search, searchParams: query } = new URL(request.originalUrl ?? request.url!, 'http://app')
    if (pathname !== places.packsUrl && !isEntry.test(pathname)) return next()
    async function script(): Promise<string> {
      if (pathname !== places.packsUrl) return `await (${runPacks})(${JSON.stringify(pathname + search)}, ${JSON.stringify(places)})`
      return query.has('id') ? pack(query.get('id')!) : list(query.get('module')!, query.get('held')!.split(','))
    }
    script().then(
      (text) => response.writeHead(200, { 'content-type': 'text/javascript', 'cache-control': query.has('id') ? forGood : 'no-store' }).end(text),
      (error: unknown) => response.writeHead(500).end(String(error)),
    )
  })
}

/** A Vite plugin under which the script that matches `isEntry`, and all that it imports, reaches the browser in packs. */
export const packModules = (isEntry: RegExp) => ({ name: 'mergeproof:packs', configureServer: (server: PackedServer) => void servePacks(server, isEntry) })
