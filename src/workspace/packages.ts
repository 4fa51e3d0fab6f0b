import picomatch from 'picomatch'
import type { Manifest, ProjectModel } from '../core/project.ts'
import type { FileTree } from '../core/tree.ts'
import { ancestorsOf } from '../sandbox/paths.ts'
import { isInside } from './files.ts'
import { type Catalogs, declaredIn, dirOf, inDir, readData, readPackage } from './manifest.ts'

type PackageManager = ProjectModel['packageManager']

/** Where several are committed and package.json does not choose, the first wins: a stray package-lock.json is the common accident. */
const lockfiles: [PackageManager['name'], string][] = [
  ['pnpm', 'pnpm-lock.yaml'],
  ['bun', 'bun.lock'],
  ['bun', 'bun.lockb'],
  ['yarn', 'yarn.lock'],
  ['npm', 'npm-shrinkwrap.json'],
  ['npm', 'package-lock.json'],
]

const settingsFiles: typeof lockfiles = [['pnpm', 'pnpm-workspace.yaml'], ['yarn', '.yarnrc.yml'], ['bun', 'bunfig.toml']]

/** `dir`, then each folder above it, the root last. */
export const upFrom = (dir: string): string[] => (dir ? [dir, ...ancestorsOf(dir).reverse(), ''] : [''])

export function packageDirs(tree: FileTree): string[] {
  return tree.paths.filter((path) => /(^|\/)package\.json$/.test(path) && !/(^|\/)node_modules\//.test(path)).map(dirOf)
}

function workspaceSettings(tree: FileTree, dir: string): { packages?: string[] } & Catalogs {
  const { workspaces, catalog, catalogs } = readPackage(tree, dir) ?? {}
  const yarn = readData<Catalogs>(tree, inDir(dir, '.yarnrc.yml'))
  const pnpm = readData(tree, inDir(dir, 'pnpm-workspace.yaml'))
  return { catalog, catalogs, ...yarn, ...(Array.isArray(workspaces) ? { packages: workspaces } : workspaces), ...pnpm }
}

function membersOf(tree: FileTree, dir: string): string[] {
  const patterns = workspaceSettings(tree, dir).packages ?? []
  const matcher = (list: string[]) => picomatch(list.map((pattern) => inDir('', pattern.replace(/^!/, ''))).filter(Boolean))
  const isIncluded = matcher(patterns.filter((pattern) => !pattern.startsWith('!')))
  const isExcluded = matcher(patterns.filter((pattern) => pattern.startsWith('!')))
  return packageDirs(tree).filter((member) => {
    const relative = member.slice(dir ? dir.length + 1 : 0)
    return member !== dir && isInside(member, dir) && isIncluded(relative) && !isExcluded(relative)
  })
}

function packageManagerOf(tree: FileTree, dir: string): PackageManager {
  const { packageManager, devEngines, volta } = readPackage(tree, dir) ?? {}
  const [pinnedName, pinnedVersion] = packageManager ? String(packageManager).replace(/^\^/, '').split(/[@+]/) : [devEngines?.packageManager?.name, devEngines?.packageManager?.version]
  const present = (files: typeof lockfiles) => files.filter(([, file]) => tree.mode(inDir(dir, file)))
  const name = (lockfiles.find(([known]) => known === pinnedName) ?? present(lockfiles)[0] ?? present(settingsFiles)[0])?.[0] ?? 'npm'
  const lockfile = present(lockfiles).find(([owner]) => owner === name)?.[1]
  const version = name === pinnedName ? pinnedVersion : volta?.[name]
  return { name, dir, ...(version && { version }), ...(lockfile && { lockfile: inDir(dir, lockfile) }) }
}

function toManifest(tree: FileTree, dir: string, { catalog, catalogs }: Catalogs): Manifest[] {
  const manifest = readPackage(tree, dir)
  if (!manifest) return []
  const resolve = (name: string, range: string) => {
    if (!range.startsWith('catalog:')) return range
    const chosen = range.slice('catalog:'.length).trim() || 'default'
    return String(catalogs?.[chosen]?.[name] ?? (chosen === 'default' ? catalog?.[name] : undefined) ?? range)
  }
  const dependencies = Object.fromEntries(Object.entries(declaredIn(manifest)).map(([name, range]) => [name, resolve(name, range)]))
  return [{ dir, ...(manifest.name && { name: manifest.name }), dependencies, scripts: manifest.scripts ?? {} }]
}

/** The packages that are installed together with the app in `root`. The app's own manifest comes first. */
export function readPackages(tree: FileTree, root: string): Pick<ProjectModel, 'packageManager' | 'manifests'> {
  const own = upFrom(root).find((dir) => tree.mode(inDir(dir, 'package.json'))) ?? root
  const top = upFrom(own).slice(1).find((dir) => membersOf(tree, dir).includes(own)) ?? own
  const catalogs = workspaceSettings(tree, top)
  const dirs = new Set([own, top, ...membersOf(tree, top)])
  return { packageManager: packageManagerOf(tree, top), manifests: [...dirs].flatMap((dir) => toManifest(tree, dir, catalogs)) }
}
