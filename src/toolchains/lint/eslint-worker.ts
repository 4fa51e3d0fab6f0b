import { createRequire, registerHooks } from 'node:module'
import { guestRoot } from '../../sandbox/types.ts'
import { importInstalled } from '../browser/builder.ts'
import { useHeadStart } from '../head-start.ts'
import { defineWorker, type Turn } from '../worker.ts'

interface Result {
  filePath: string
  /** The fixed text, if it differs. */
  output?: string
  messages: { ruleId: string | null; severity: number; fatal?: boolean; message: string; line?: number; column?: number }[]
}

interface FileConfig {
  rules?: Record<string, unknown[]>
  languageOptions?: { parserOptions?: { project?: unknown; projectService?: unknown } }
}

interface Instance {
  isPathIgnored(path: string): Promise<boolean>
  lintFiles(paths: string[]): Promise<Result[]>
  calculateConfigForFile(path: string): Promise<FileConfig | undefined>
}

type Engine = new (options: object) => Instance

interface Request {
  home: string
  flat: boolean
  files: string[]
  fix: boolean
  /** The config is loaded again when this changes, since it may be generated from the tree. */
  layout: string
}

function loadEngine(home: string, flat: boolean): Engine {
  const require = createRequire(`${home}/`)
  const { ESLint } = require('eslint') as { ESLint: Engine & { version: string } }
  if (flat === Number.parseInt(ESLint.version) >= 9) return ESLint
  const engine = (require('eslint/use-at-your-own-risk') as Record<string, Engine | undefined>)[flat ? 'FlatESLint' : 'LegacyESLint']
  if (!engine) throw new Error(`ESLint ${ESLint.version} cannot read this kind of config`)
  return engine
}

/** Nuxt's config calls this package to write rule types for editors, which takes longer than linting and changes no rule. */
const typegen = /\/node_modules\/eslint-typegen\/dist\/index\.m?js$/
let loads = 0

function hookImports(): void {
  registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context)
      if (!context.conditions.includes('import')) return found
      if (typegen.test(found.url)) return { url: 'data:text/javascript,export default async (configs) => configs' }
      const isOwn = found.url.startsWith(`file://${guestRoot}/`) && !found.url.includes('/node_modules/')
      return isOwn && loads > 1 ? { ...found, url: `${found.url}#${loads}` } : found
    },
  })
}

/** Rules that read other files keep what they read, and would judge a later tree by an earlier one. */
const crossFileRule = /^(import(-x)?|i|n|node)\/(no-unresolved|named|default|namespace|export|extensions|no-(cycle|deprecated|named-as-default.*|unused-modules|missing-.*|restricted-paths))$|^@intlify\//

function readsOtherFiles({ rules = {}, languageOptions: { parserOptions = {} } = {} }: FileConfig = {}): boolean {
  return Boolean(parserOptions.project || parserOptions.projectService) || Object.entries(rules).some(([name, [level]]) => level && crossFileRule.test(name))
}

let loaded: { key: string; eslint: Instance } | undefined

async function lint({ home, flat, files: asked, fix, layout }: Request, { stays, retire }: Turn): Promise<Result[]> {
  // Presets such as @antfu/eslint-config offer to install a missing plugin, and wait for the answer, unless this is exactly false.
  process.stdout.isTTY = false
  const Engine = loadEngine(home, flat)
  const key = `${fix} ${layout}`
  if (loaded?.key !== key) {
    if (loads++ === 0) hookImports()
    loaded = { key, eslint: new Engine({ fix, globInputPaths: false }) }
  }
  const { eslint } = loaded
  const ignored = await Promise.all(asked.map((file) => eslint.isPathIgnored(file)))
  const files = asked.filter((_, at) => !ignored[at])
  const results = files.length ? await eslint.lintFiles(files) : []
  if (stays && (!flat || (await Promise.all(files.map((file) => eslint.calculateConfigForFile(file)))).some(readsOtherFiles))) retire()
  return results.map(({ filePath, messages, output }) => ({ filePath, messages, output }))
}

/** The largest of what configs load. None reads the tree as it loads. */
const usualPackages = ['eslint', '@typescript-eslint/parser', '@typescript-eslint/eslint-plugin', 'vue-eslint-parser', 'eslint-plugin-vue', '@stylistic/eslint-plugin']

if (import.meta.main) await useHeadStart(() => importInstalled(usualPackages))
export const runEslint = defineWorker(import.meta, 'ESLint', lint, { canStay: true })
