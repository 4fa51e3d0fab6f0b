/** Loaded into Nitro's dev server. It runs the routes that swap-routes.ts has written down in place of those in the bundle. */
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { swapsFile } from '../browser/places.ts'
import { bodyParameters } from '../vite/pack-loader.ts'

export interface Swaps {
  /** The bundle that these are edits to. */
  bundle: string
  stamp: string
  /** Each as Vite rewrites a module for its own runners. */
  routes: Record<string, string>
}

type Handler = (...args: unknown[]) => unknown
type Namespace = Record<string, unknown>

const AsyncFunction = (async () => {}).constructor as FunctionConstructor
/** What the bundled routes import, by module. A swapped route shares these with the rest of the server. */
const imports = new Map<string, Namespace>()
const routes = new Map<string, { handler: Handler }>()
/** Read once, so that a stamp speaks of a server that has served no earlier tree. */
const swaps = JSON.parse(readFileSync(swapsFile, 'utf8')) as Swaps
let taken: Promise<string> | undefined

const moduleOf = (specifier: string, file: string) => (specifier.startsWith('.') ? join(dirname(file), specifier) : specifier)

async function evaluate(file: string, code: string): Promise<Handler> {
  const exports: Namespace = {}
  function load(specifier: string, { importedNames = [] }: { importedNames?: string[] } = {}): Namespace {
    const found = imports.get(moduleOf(specifier, file)) ?? {}
    if (!importedNames.length || !importedNames.every((name) => name in found)) throw new Error(`No bundled route imports the same from ${specifier}.`)
    return found
  }
  const exportName = (name: string, get: () => unknown) => Object.defineProperty(exports, name, { enumerable: true, get })
  await new AsyncFunction(...bodyParameters, `'use strict';${code}`)(exports, undefined, load, undefined, undefined, exportName)
  if (typeof exports.default !== 'function') throw new Error(`${file} exports no handler.`)
  return exports.default as Handler
}

async function take(bundle: string): Promise<string> {
  if (swaps.bundle !== bundle) return bundle
  for (const [file, code] of Object.entries(swaps.routes)) routes.get(file)!.handler = await evaluate(file, code)
  return swaps.stamp
}

/** For the first request, by when the bundle has loaded. Gives the stamp to answer with, which starts with `refused` if a route needs the bundler. */
export const takeSwaps = (bundle: string): Promise<string> => (taken ??= take(bundle).catch(() => `refused ${swaps.stamp}`))

export function standIn(file: string, offers: [specifier: string, name: string, get: () => unknown][], handler: unknown): unknown {
  if (typeof handler !== 'function') return handler
  for (const [specifier, name, get] of offers) {
    const key = moduleOf(specifier, file)
    imports.set(key, Object.defineProperty(imports.get(key) ?? {}, name, { configurable: true, get }))
  }
  const route = { handler: handler as Handler }
  routes.set(file, route)
  return new Proxy(() => {}, {
    apply: (_, self, args) => Reflect.apply(route.handler, self, args),
    get: (_, key) => Reflect.get(route.handler, key),
    has: (_, key) => key in route.handler,
  })
}
