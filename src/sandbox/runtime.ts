import { existsSync, realpathSync, statSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { packageRoot } from '../core/home.ts'
import { ancestorsOf } from './paths.ts'

/** Where Node and Mergeproof appear in a box. Neither is above the repository, so neither can satisfy its imports. */
export const guestNode = '/opt/node'
const guestPackages = '/opt/mergeproof'

export const guestHome = '/home/box'

export const baseEnv = {
  PATH: `${guestNode}/bin:/usr/local/bin:/usr/bin:/bin`,
  HOME: guestHome,
  TMPDIR: '/tmp',
  LANG: 'C.UTF-8',
}

/** When installed, our dependencies may lie anywhere in the outermost `node_modules` that holds us. */
const installRoot = packageRoot.split('/node_modules/')[0]!
const dependencies = join(installRoot, 'node_modules')
const sources = join(packageRoot, 'src')

const node = realpathSync(process.execPath)
const prefix = resolve(node, '../..')

const mirrored = (path: string) => join(guestPackages, relative(installRoot, path))
/** Node strips no types under `node_modules`, so our own files get a path without that name. */
const renamed = (path: string) => mirrored(path).replaceAll('/node_modules', '/modules')

export function guestPath(hostFile: string): string {
  const file = resolve(hostFile)
  if (`${file}/`.startsWith(`${sources}/`)) return renamed(file)
  if (`${file}/`.startsWith(`${dependencies}/`)) return mirrored(file)
  throw new Error(`${hostFile} is not part of Mergeproof's code, so no box holds it.`)
}

/** The start-up snapshot that the launcher makes for a Node that it has installed, unless that Node has been updated since. */
export function startSnapshot(): string | undefined {
  const snapshot = join(prefix, 'start.blob')
  const [made, installed] = [snapshot, join(prefix, 'conda-meta')].map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs)
  return made && installed && made > installed ? snapshot : undefined
}

/** The parts of the host that make up Node, npm and Mergeproof, as [host, guest]. */
export function runtimeFiles(): [string, string][] {
  // Conda's Node is built against its neighbours. Any other prefix may be shared with the user's own files.
  const parts = existsSync(join(prefix, 'conda-meta')) ? ['lib', 'include'] : ['lib/node_modules/npm', 'include/node']
  const files: [string, string][] = [
    [node, join(guestNode, 'bin/node')],
    ...parts.map((part): [string, string] => [join(prefix, part), join(guestNode, part)]),
    // Homebrew's Node keeps its npm here.
    ...(existsSync(join(prefix, 'lib/node_modules/npm')) ? [] : [[join(prefix, 'libexec/lib/node_modules/npm'), join(guestNode, 'lib/node_modules/npm')] satisfies [string, string]]),
    ...[sources, join(packageRoot, 'package.json')].map((path): [string, string] => [path, renamed(path)]),
    [dependencies, mirrored(dependencies)],
  ]
  return files.filter(([host]) => existsSync(host))
}

/** The links that complete those files, as [target, link]: npm's commands, and each `node_modules` that our imports pass. */
export function runtimeLinks(): [string, string][] {
  const passed = ancestorsOf(sources).filter((folder) => folder.length > installRoot.length && existsSync(join(folder, 'node_modules')))
  return [
    ...['npm', 'npx'].map((name): [string, string] => [`../lib/node_modules/npm/bin/${name}-cli.js`, join(guestNode, 'bin', name)]),
    ...passed.map((folder): [string, string] => [join(mirrored(folder), 'node_modules'), join(renamed(folder), 'node_modules')]),
  ]
}
