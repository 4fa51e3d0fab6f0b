import { parse } from 'jsonc-parser'
import { z } from 'zod'
import { type FileTree, readText } from '../core/tree.ts'
import { dirOf, joinPaths } from './paths.ts'
import type { Alias } from './types.ts'

const loose = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined)

const tsconfigSchema = z.object({
  extends: loose(z.union([z.string(), z.array(z.string())])),
  references: loose(z.array(z.object({ path: z.string() }))),
  compilerOptions: loose(z.object({ baseUrl: loose(z.string()), paths: loose(z.record(z.string(), z.array(z.string()))) })),
})

const subpaths = z.record(z.string(), z.unknown())
const packageSchema = z.object({ imports: loose(subpaths), exports: z.unknown().optional(), main: loose(z.string()), module: loose(z.string()) })

function readJson<Schema extends z.ZodType>(tree: FileTree, path: string, schema: Schema): z.infer<Schema> | undefined {
  return schema.safeParse(parse(readText(tree, path) ?? '')).data
}

/** Where `specifier` may lead, best first. Undefined if no alias applies. */
export function expandAliases(aliases: readonly Alias[], specifier: string): string[] | undefined {
  const matches = aliases.flatMap(({ find, targets }) => {
    const [head = '', tail] = find.split('*')
    if (tail === undefined) {
      const applies = specifier === find || specifier.startsWith(find.endsWith('/') ? find : `${find}/`)
      return applies ? [targets.map((target) => joinPaths(target, `./${specifier.slice(find.length)}`))] : []
    }
    const applies = specifier.length >= head.length + tail.length && specifier.startsWith(head) && specifier.endsWith(tail)
    return applies ? [targets.map((target) => joinPaths(target.replaceAll('*', () => specifier.slice(head.length, specifier.length - tail.length))))] : []
  })
  return matches.length > 0 ? matches.flat() : undefined
}

/** `paths` and `baseUrl` of a tsconfig, of those that it extends, and of its references. */
export function tsconfigAliases(tree: FileTree, path: string, seen = new Set<string>()): Alias[] {
  const config = seen.has(path) ? undefined : readJson(tree, path, tsconfigSchema)
  if (!config) return []
  seen.add(path)
  const { baseUrl, paths = {} } = config.compilerOptions ?? {}
  const base = joinPaths(dirOf(path), baseUrl ?? '.')
  const related = [...[config.extends ?? []].flat().toReversed(), ...(config.references ?? []).map((reference) => reference.path)]
  return [
    ...Object.entries(paths).map(([find, targets]) => ({ find, targets: targets.map((target) => joinPaths(base, target)) })),
    ...related.flatMap((other) => ['', '.json', '/tsconfig.json'].flatMap((end) => tsconfigAliases(tree, joinPaths(dirOf(path), other + end), seen))),
    ...(baseUrl === undefined ? [] : [{ find: '*', targets: [joinPaths(base, '*')] }]),
  ]
}

/** Every path under any condition. One in a build folder is followed by the source that it is usually built from. */
function targetsOf(dir: string, value: unknown): string[] {
  if (typeof value !== 'string') return Object.values(value ?? {}).flatMap((inner) => targetsOf(dir, inner))
  const source = value.replace(/^(\.\/)?(dist|lib|build)\//, 'src/').replace(/(\.d)?\.[cm]?[jt]s$/, '')
  return [joinPaths(dir, value), joinPaths(dir, source)]
}

/** The `imports` of the package.json in `dir`. */
export function subpathImports(tree: FileTree, dir: string): Alias[] {
  const { imports = {} } = readJson(tree, joinPaths(dir, 'package.json'), packageSchema) ?? {}
  return Object.entries(imports).map(([find, value]) => ({ find, targets: targetsOf(dir, value) }))
}

/** How a workspace member is reached by its name. */
export function memberAliases(tree: FileTree, dir: string, name: string): Alias[] {
  const { exports, main, module } = readJson(tree, joinPaths(dir, 'package.json'), packageSchema) ?? {}
  const listed = Object.entries(subpaths.safeParse(exports).data ?? {}).filter(([key]) => key.startsWith('.'))
  if (listed.length > 0) return listed.map(([key, value]) => ({ find: name + key.slice(1), targets: targetsOf(dir, value) }))
  return [{ find: name, targets: [...targetsOf(dir, [exports, module, main]), dir, joinPaths(dir, 'src')] }]
}
