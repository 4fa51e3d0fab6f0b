import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { stripTypeScriptTypes } from 'node:module'
import { relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { guestRoot } from '../../sandbox/types.ts'
import { freePort, runSeed, stampHeader, stampOf, stampRoute } from '../browser/app-server.ts'
import { pollMs, startTimeoutMs } from '../browser/limits.ts'
import { sourcePath, upstreamsFile, workDir } from '../browser/places.ts'
import { filesUnder, saveFiles } from '../browser/saved-files.ts'
import type { BuildRequest, BuiltApp } from '../browser/types.ts'
import { staleFiles, type VitePlugin } from '../vite/forget.ts'
import { type PackedServer, packModules } from '../vite/packs.ts'
import { defineWorker, type Turn } from '../worker.ts'
import { type GlobalName, usersOfChangedNames } from './global-names.ts'
import type { Nuxt } from './kit.ts'
import { forgetSwaps, isRoute, offerSwaps, requireOurs, swapPlugin, swappedRoutes } from './swap-routes.ts'
import { loadWatchedApp, nitroPlugin } from './watched-app.ts'

interface Request extends Pick<BuildRequest, 'upstreams' | 'sessionPath'> {
  seed: string[]
  layout: string
  /** Components that must compile, whether or not a page shows them. */
  components: string[]
  names: GlobalName[]
}

interface ViteServer extends Pick<PackedServer, 'ssrTransform'> {
  config: { plugins: VitePlugin[] }
  moduleGraph: { onFileChange(file: string): void }
  watcher: { emit(...args: string[]): void }
  transformRequest(url: string): Promise<unknown>
}

const entryScript = /\/nuxt\/dist\/app\/entry(\.async)?\.js$/
const startEnv = { ...process.env }

const vites: { client?: ViteServer; server?: ViteServer } = {}
/** The files in Nitro's bundle, with the text that it has of the repository's, and why its last build failed. */
const nitro: { files: Map<string, string | undefined>; error?: unknown; hooks?: Pick<Nuxt, 'hook' | 'callHook'> } = { files: new Map() }
const sources = new Set<string>()
let port: number
let origin: string
let running: { nuxt: Nuxt; app: BuiltApp; layout: string; names: GlobalName[]; files: Set<string>; restoreFiles(except: Set<string>): void } | undefined

/** Nitro rebuilds only when this file changes. It is written after the sources, so a server that answers with its stamp has those too. */
function stampNitro(): string {
  const stamp = forgetSwaps(randomUUID())
  writeFileSync(nitroPlugin, `${requireOurs('browser/preload')}
const { takeSwaps } = ${swappedRoutes}
export default (nitro) => {
  globalThis.__mergeproofWatchNitro(nitro)
  nitro.h3App.stack.unshift(
    { route: '/', handler: async () => void (await takeSwaps('${stamp}')) },
    { route: '${stampRoute}', handler: async (event) => (event.node.res.setHeader('${stampHeader}', await takeSwaps('${stamp}')), 'ok') },
  )
}\n`)
  return stamp
}

/** False if the server comes up and refuses its swaps. */
async function servedWith(stamp: string): Promise<boolean> {
  for (const deadline = Date.now() + startTimeoutMs; Date.now() < deadline; await sleep(pollMs)) {
    if (nitro.error) throw nitro.error
    const served = await stampOf(origin)
    if (served?.endsWith(stamp)) return served === stamp
  }
  throw new Error('The dev server does not come up.')
}

async function seed(commands: string[]): Promise<void> {
  const failure = await runSeed(commands, startEnv)
  if (failure) throw new Error(failure.output)
}

function observe(nuxt: Nuxt): void {
  Object.assign(nuxt.options.devServer, { url: `${origin}/`, port })
  nuxt.hook('vite:serverCreated', (server: ViteServer, { isClient }: { isClient: boolean }) => void (vites[isClient ? 'client' : 'server'] = server))
  nuxt.hook('nitro:init', ({ hooks }: Required<typeof nitro>) => {
    nitro.hooks = hooks
    hooks.hook('dev:error', (error: unknown) => void (nitro.error = error))
  })
}

const textOf = (file: string) => (sourcePath(file) && existsSync(file) ? readFileSync(file, 'utf8') : undefined)

/** Whether a file of Nitro's bundle now differs in more than its types. */
function runsDifferently(file: string): boolean {
  const [before, after] = [nitro.files.get(file), textOf(file)]
  if (before === undefined || after === undefined || !file.endsWith('.ts')) return true
  try {
    return stripTypeScriptTypes(before, { mode: 'transform' }) !== stripTypeScriptTypes(after, { mode: 'transform' })
  } catch {
    return true
  }
}

async function start({ seed: commands, upstreams, sessionPath, layout, names }: Request): Promise<NonNullable<typeof running>> {
  const [files, restoreFiles] = [new Set(filesUnder(guestRoot)), saveFiles()]
  await seed(commands)
  port = await freePort()
  origin = `http://localhost:${port}`
  // The server's sockets must survive when the app's files are put back.
  Object.assign(process.env, { NODE_ENV: 'development', PORT: String(port), TMPDIR: workDir })
  const listFiles = { name: 'mergeproof:files', buildEnd(this: { getModuleIds(): Iterable<string> }) { nitro.files = new Map([...this.getModuleIds()].map((file) => [file, textOf(file)])) } }
  const stamp = randomUUID()
  const { nuxt, build, app } = await loadWatchedApp({ stamp, sessionPath }, {
    dev: true,
    devtools: { enabled: false },
    features: { devLogs: false },
    // Vite is told of each change by hand, so that nothing depends on when an event arrives.
    vite: { server: { watch: { ignored: [() => true] } }, plugins: [packModules(entryScript)] },
    nitro: { externals: { inline: [nitroPlugin] }, rollupConfig: { plugins: [listFiles, swapPlugin], watch: { include: nitroPlugin } } },
  }, observe)
  writeFileSync(upstreamsFile, JSON.stringify(upstreams))
  const served = stampNitro()
  await nuxt.server.listen(port, { hostname: '127.0.0.1', showURL: false, autoClose: false })
  await build()
  await servedWith(served)
  return { nuxt, layout, names, files, restoreFiles, app: { ...app, stamp, origin, publicDir: workDir, server: [] } }
}

/** Has Nuxt find its components and auto-imports again, and returns the files that may then compile to something else. */
async function rescan({ nuxt, names, files }: NonNullable<typeof running>, newNames: GlobalName[], changed: string[]): Promise<string[]> {
  for (const file of changed) {
    const event = !existsSync(file) ? 'unlink' : files.has(file) ? 'change' : 'add'
    files[event === 'unlink' ? 'delete' : 'add'](file)
    await nuxt.callHook('builder:watch', event, nuxt.options.experimental.relativeWatchPaths ? relative(nuxt.options.srcDir, file) : file)
  }
  return [...changed, ...usersOfChangedNames(names, newNames, changed, [...files])]
}

/** Starts the last bundle again with these routes, so that nothing that an earlier tree left in memory lasts. False if they need the bundler. */
async function swap(routes: string[]): Promise<boolean> {
  const stamp = await offerSwaps(routes, vites.client!).catch(() => undefined)
  if (!stamp) return false
  await nitro.hooks!.callHook('dev:reload')
  if (!(await servedWith(stamp))) return false
  for (const file of routes) nitro.files.set(file, textOf(file))
  return true
}

async function update(current: NonNullable<typeof running>, { layout, names, seed: commands }: Request, { changed, restored }: Turn): Promise<void> {
  for (const file of changed) sources.add(file)
  const servers = Object.values(vites)
  const stale = [...staleFiles(changed, servers.flatMap(({ config }) => config.plugins)), ...(layout === current.layout ? [] : await rescan(current, names, changed))]
  Object.assign(current, { layout, names })
  for (const file of new Set(stale)) {
    for (const { moduleGraph } of servers) moduleGraph.onFileChange(file)
    // The renderer keeps modules of its own, and listens here.
    vites.client!.watcher.emit('all', 'change', file)
  }
  const bundled = changed.filter((file) => nitro.files.has(file) && runsDifferently(file))
  // Seed scripts may read the clock. They share code with the server, but never a route's.
  if ((restored && commands.length > 0) || !bundled.every(isRoute)) {
    current.restoreFiles(sources)
    await seed(commands)
  } else if (!bundled.length || (await swap(bundled))) return
  await servedWith(stampNitro())
}

/** Brings Nuxt's dev server to the box's tree, and returns once it serves that. */
export const serveInPlace = defineWorker(import.meta, "Nuxt's dev server", async (request: Request, turn: Turn): Promise<{ app: BuiltApp; compiled: boolean }> => {
  if (running) await update(running, request, turn)
  else running = await start(request)
  const compiled = await Promise.all(request.components.map((file) => vites.client!.transformRequest(`/@fs${file}`))).then(() => true, () => false)
  return { app: running.app, compiled }
}, { canStay: true, verbatim: ['upstreams'] })
