import { posix } from 'node:path'
import { parse as parseYaml } from 'yaml'
import { messageOf, UserError } from '../core/errors.ts'
import { type FileTree, readText } from '../core/tree.ts'

type Ranges = Record<string, string>

export interface Catalogs {
  catalog?: Ranges
  catalogs?: Record<string, Ranges>
}

export const dependencyFields = ['peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies'] as const

/** The fields of package.json that Mergeproof reads. */
export interface PackageJson extends Catalogs, Partial<Record<(typeof dependencyFields)[number] | 'scripts', Ranges>> {
  name?: string
  packageManager?: string
  devEngines?: { packageManager?: { name?: string; version?: string } }
  volta?: Ranges
  workspaces?: string[] | ({ packages?: string[] } & Catalogs)
  [field: string]: unknown
}

/** `path` inside `dir`, where '' is the repository's root. */
export const inDir = (dir: string, path: string): string => posix.join(dir, path).replace(/^\.$|^\.\/$|\/$/, '')

export const dirOf = (path: string): string => inDir(posix.dirname(path), '')

/** A JSON or YAML file that holds an object. */
export function readData<T extends object>(tree: FileTree, path: string): Partial<T> | undefined {
  const text = tree.mode(path) === 'symlink' ? undefined : readText(tree, path)?.replace(/^\uFEFF/, '')
  if (text === undefined) return undefined
  try {
    const data: unknown = path.endsWith('.json') ? JSON.parse(text) : (parseYaml(text) ?? {})
    if (typeof data !== 'object' || data === null || Array.isArray(data)) throw new Error('it must hold an object')
    return data
  } catch (error) {
    throw new UserError('bad-manifest', `${path} is not valid: ${messageOf(error)}`)
  }
}

export const readPackage = (tree: FileTree, dir: string): PackageJson | undefined => readData<PackageJson>(tree, inDir(dir, 'package.json'))

/** A package's dependencies of every kind, as written. */
export function declaredIn(manifest: PackageJson): Ranges {
  return Object.fromEntries(dependencyFields.flatMap((field) => Object.entries(manifest[field] ?? {})).map(([name, range]) => [name, String(range)]))
}
