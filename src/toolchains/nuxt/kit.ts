import { dirname, join } from 'node:path'
import { importFrom, resolveFrom } from '../browser/builder.ts'

export interface Nuxt {
  options: { app: { baseURL: string }; buildDir: string; srcDir: string; devServer: object; experimental: { relativeWatchPaths?: boolean } }
  /** Only in development. */
  server: { listen(port: number, options: object): Promise<unknown> }
  callHook(name: string, ...args: unknown[]): Promise<unknown>
  hook<Args extends unknown[]>(name: string, listener: (...args: Args) => unknown): void
  ready(): Promise<void>
  close(): Promise<void>
}

interface Kit {
  loadNuxt(options: object): Promise<Nuxt>
  writeTypes(nuxt: Nuxt): Promise<void>
  buildNuxt(nuxt: Nuxt): Promise<void>
}

/** Runs in the box: the kit of the Nuxt that the app in the working folder uses. */
export function loadKit(cwd = process.cwd()): Promise<Kit> {
  return importFrom<Kit>(dirname(resolveFrom(cwd, 'nuxt') ?? join(cwd, 'package.json')), '@nuxt/kit')
}
