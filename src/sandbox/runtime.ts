import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { packageRoot } from '../core/home.ts'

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

/** `src` in a checkout, `dist` when installed. */
const codeRoot = dirname(import.meta.dirname)
const compiled = import.meta.filename.endsWith('.js')
/** When installed, our dependencies may lie anywhere in the outermost `node_modules` that holds us. */
const installRoot = packageRoot.split('/node_modules/')[0]!

export function guestPath(hostFile: string): string {
  const file = resolve(hostFile)
  const shared = [codeRoot, join(installRoot, 'node_modules')].some((folder) => `${file}/`.startsWith(`${folder}/`))
  if (!shared) throw new Error(`${hostFile} is not part of Mergeproof's code, so no box holds it.`)
  return join(guestPackages, relative(installRoot, compiled ? file.replace(/(?<!\.d)\.ts$/, '.js') : file))
}

/** The parts of the host that make up Node, npm and Mergeproof, as [host, guest]. */
export function runtimeFiles(): [string, string][] {
  const node = realpathSync(process.execPath)
  const prefix = resolve(node, '../..')
  // Conda's Node is linked against its neighbours. Any other prefix may be shared with the user's own files.
  const libraries = existsSync(join(prefix, 'conda-meta')) ? 'lib' : 'lib/node_modules/npm'
  const own = installRoot === packageRoot ? ['node_modules', 'package.json', relative(packageRoot, codeRoot)] : ['node_modules']
  const files: [string, string][] = [
    [node, join(guestNode, 'bin/node')],
    ...[libraries, 'include/node'].map((part): [string, string] => [join(prefix, part), join(guestNode, part)]),
    ...own.map((part): [string, string] => [join(installRoot, part), join(guestPackages, part)]),
  ]
  return files.filter(([host]) => existsSync(host))
}
