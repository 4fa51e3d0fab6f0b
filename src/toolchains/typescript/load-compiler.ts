import { createRequire, Module } from 'node:module'
import { dirname, join } from 'node:path'
import type * as TypeScript from '@typescript/typescript6'

export type Compiler = typeof TypeScript

interface Loaded {
  ts: Compiler
  /** vue-tsc 2 generates other code for a component that it has seen before. Given the same source file, it would keep the old code, and map errors by the new. */
  parsesComponentsAnew: boolean
}

interface LanguageCore {
  createVueLanguagePlugin(ts: Compiler, options: object, vueOptions: object, asFileName?: unknown): unknown
}

const describePlugin = (_key: string, value: unknown) => (typeof value === 'function' ? [String(value), { ...value }] : value)

/**
 * When a file comes or goes, vue-tsc keeps the components' generated code only if it gets the same language plugin again.
 * It makes a new one in any app with a plugin that does not list the options that it reads, as Nuxt's router does not. Here all of them count.
 */
function shareLanguagePlugins(core: LanguageCore): void {
  const create = core.createVueLanguagePlugin
  const made = new Map<string, unknown>()
  core.createVueLanguagePlugin = (ts, options, vueOptions, asFileName) => {
    // Versions that pass this share nothing by plugin.
    if (asFileName) return create(ts, options, vueOptions, asFileName)
    const key = JSON.stringify([options, vueOptions], describePlugin)
    if (!made.has(key)) made.set(key, create(ts, options, vueOptions))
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
  for (const [file, { exports }] of modules) if (file.endsWith('/@vue/language-core/lib/languagePlugin.js')) shareLanguagePlugins(exports as LanguageCore)
  const { version } = require(join(vueTsc, 'package.json')) as { version: string }
  return { ts: modules.get(library)!.exports as Compiler, parsesComponentsAnew: version.startsWith('2.') }
}
