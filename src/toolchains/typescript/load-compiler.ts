import { createRequire, Module } from 'node:module'
import { dirname, join } from 'node:path'
import type * as TypeScript from '@typescript/typescript6'

export type Compiler = typeof TypeScript

export interface Loaded {
  ts: Compiler
  /** vue-tsc 2 generates other code for a component that it has seen before. Given the same source file, it would keep the old code, and map errors by the new. */
  parsesComponentsAnew: boolean
  /** True once a project has had a language plugin that we do not know. It may read other files, and vue-tsc keeps its output. */
  mayBeStale?: boolean
}

interface VueOptions {
  extensions: string[]
  plugins: { __moduleConfig?: { name: string }; __moduleName?: string }[]
}

interface LanguageCore {
  createVueLanguagePlugin(...args: unknown[]): unknown
}

/** These make a component's code from its text, its path and the options alone. */
const purePlugin = /^(unplugin-)?vue-router\/volar\//

const isVueOptions = (value: unknown): value is VueOptions => ['extensions', 'plugins'].every((key) => Array.isArray((value as Record<string, unknown> | undefined)?.[key]))

/**
 * When a file comes or goes, vue-tsc keeps the components' generated code only if it gets the same language plugin again.
 * It makes a new one in any app with a plugin that does not list the options that it reads, as Nuxt's router does not. Here all of them count.
 */
function shareLanguagePlugins(core: LanguageCore, loaded: Loaded): void {
  const create = core.createVueLanguagePlugin
  const made = new Map<string, unknown>()
  core.createVueLanguagePlugin = (...args) => {
    const plugins = args.find(isVueOptions)?.plugins.map((plugin) => plugin['__moduleConfig'] ?? { name: plugin['__moduleName'] ?? '' })
    if (!plugins?.every(({ name }) => purePlugin.test(name))) loaded.mayBeStale = true
    // Versions that pass more share nothing by plugin.
    if (loaded.mayBeStale || args.length > 3) return create(...args)
    const key = JSON.stringify([args.slice(1), plugins])
    if (!made.has(key)) made.set(key, create(...args))
    return made.get(key)
  }
}

/** Runs in the box. vue-tsc patches the compiler's file as it loads it. Given the library in place of the command, it leaves a library that knows components. */
export function loadCompiler(compiler: string, vueTsc?: string): Loaded {
  const require = createRequire(`${dirname(compiler)}/`)
  const library = require.resolve(join(compiler, 'lib/typescript.js'))
  if (!vueTsc) return { ts: require(library) as Compiler, parsesComponentsAnew: false }
  // It keeps the module to itself, so that is caught on its way through Node.
  const loader = Module.prototype as unknown as { _compile(this: Module, ...args: unknown[]): unknown }
  const compile = loader._compile
  const modules = new Map<string, Module>()
  loader._compile = function (...args) {
    modules.set(this.filename, this)
    return compile.apply(this, args)
  }
  ;(require(vueTsc) as { run(path: string): void }).run(library)
  loader._compile = compile
  const { version } = require(join(vueTsc, 'package.json')) as { version: string }
  const loaded = { ts: modules.get(library)!.exports as Compiler, parsesComponentsAnew: version.startsWith('2.') }
  for (const [file, { exports }] of modules) if (file.endsWith('/@vue/language-core/lib/languagePlugin.js')) shareLanguagePlugins(exports as LanguageCore, loaded)
  return loaded
}
