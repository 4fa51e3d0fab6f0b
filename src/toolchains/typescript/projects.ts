import { posix } from 'node:path'
import { parse } from 'jsonc-parser'
import { isNuxtApp } from '../nuxt/prepare.ts'
import { folderOf, foldersFrom, foldersWith, guestPathOf, type Sources, type Workbench } from '../workbench.ts'

export interface TypeProject {
  config: string
  /** True if another project imports from this one's declarations, which must then be written. */
  emits: boolean
}

export const isTyped = (path: string): boolean => /\.([cm]?ts|tsx|vue)$/.test(path)

/** The folder from which the package that holds `dir` is type-checked, if one has a config. */
export function typeRootOf(sources: Sources, dir: string): string | undefined {
  const configured = foldersWith(sources.tree, /^tsconfig\.json$/)
  const packages = new Set(sources.project.manifests.map((manifest) => manifest.dir))
  return foldersFrom(dir).find((folder) => (packages.has(folder) || !folder) && (configured.has(folder) || isNuxtApp(sources, folder)))
}

/** For TypeScript with no tsconfig.json. It lies in the tree so that `@types` packages are found. */
async function writeDefaultConfig({ box }: Workbench, dir: string): Promise<string> {
  const compilerOptions = { strict: true, target: 'esnext', module: 'preserve', jsx: 'preserve', allowImportingTsExtensions: true, allowJs: true, skipLibCheck: true }
  const path = posix.join(dir, '.mergeproof-types.json')
  const include = ['ts', 'tsx', 'mts', 'cts', 'vue'].map((extension) => `**/*.${extension}`)
  await box.write([{ path, content: Buffer.from(JSON.stringify({ compilerOptions, include })), mode: 'file' }])
  return path
}

/** Every project that the config in `dir` leads to, each after those it refers to. A mere list of references is left out: it checks nothing. */
export async function projectsIn(bench: Workbench, dir: string): Promise<TypeProject[]> {
  const projects = new Map<string, TypeProject | undefined>()
  async function visit(config: string, emits: boolean): Promise<void> {
    const seen = projects.get(config)
    if (seen) seen.emits ||= emits
    if (projects.has(config)) return
    projects.set(config, undefined)
    const text = (await bench.box.read(config))?.toString() ?? ''
    const { files, include, references = [] } = (parse(text) ?? {}) as { files?: string[]; include?: string[]; references?: { path: string }[] }
    const isList = references.length > 0 && (files ?? include) !== undefined && !files?.length && !include?.length
    for (const { path } of references) await visit(posix.resolve(folderOf(config), path, path.endsWith('.json') ? '' : 'tsconfig.json'), !isList)
    if (isList) return
    projects.delete(config)
    projects.set(config, { config, emits })
  }
  const own = posix.join(dir, 'tsconfig.json')
  await visit(guestPathOf(bench.tree.mode(own) ? own : isNuxtApp(bench, dir) ? posix.join(dir, '.nuxt/tsconfig.json') : await writeDefaultConfig(bench, dir)), false)
  return [...projects.values()].filter((project) => project !== undefined)
}
