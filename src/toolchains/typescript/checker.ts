import { posix } from 'node:path'
import { gte } from 'semver'
import type { BoxSpec, Sandbox } from '../../sandbox/types.ts'
import { provideTools } from '../../workspace/tools.ts'
import { tieringFlags } from '../tiering.ts'
import { findInstalled, isInside, type Workbench } from '../workbench.ts'
import type { CheckRequest } from './check-worker.ts'

export interface Checker {
  name: string
  argv: string[]
  /** The same compiler as a library, where it can be one. */
  library?: Pick<CheckRequest, 'compiler' | 'vueTsc' | 'options'>
  /** True if `--build --noEmit` checks every project, whatever errors the others have. */
  buildsTogether?: boolean
  mounts: NonNullable<BoxSpec['mounts']>
}

const brought = { typescript: '6.0.3', 'vue-tsc': '3.4.5' }
/** Our vue-tsc calls functions that earlier releases of version 5 leave out of `tsc`. */
const lastOfFive = '5.9.3'
const home = '/mergeproof-types'

/** The repository's own compiler where it can check everything in `dir`, and otherwise one that we bring. */
export async function checkerFor(sandbox: Sandbox, { tree, installedDir }: Pick<Workbench, 'tree' | 'installedDir'>, dir: string): Promise<Checker> {
  const command = tree.paths.some((path) => path.endsWith('.vue') && isInside(dir, path)) ? 'vue-tsc' : 'tsc'
  const typescript = findInstalled(installedDir, dir, 'typescript')
  const major = Number.parseInt(typescript?.version ?? '0')
  // vue-tsc needs the compiler's JavaScript API, which version 7 no longer has.
  const own = command === 'tsc' ? typescript : major && major < 7 && findInstalled(installedDir, dir, 'vue-tsc')
  // vue-tsc 1 cannot say whether it got as far as checking types, and crashes on TypeScript 5.5 and later.
  if (own && Number.parseInt(own.version) >= 2) {
    const isLibrary = major >= 5 && major < 7
    const library = isLibrary ? { compiler: typescript!.path, vueTsc: command === 'tsc' ? undefined : own.path, options: {} } : undefined
    return { name: `${command} ${own.version}`, argv: ['node', ...tieringFlags, own.bin(command)], library, buildsTogether: major < 7 && gte(typescript!.version, '5.6.0'), mounts: [] }
  }

  const packages = major === 5 ? { ...brought, typescript: lastOfFive } : brought
  const bin = command === 'tsc' ? 'typescript/bin/tsc' : 'vue-tsc/bin/vue-tsc.js'
  return {
    name: `${command} on TypeScript ${packages.typescript} (brought by Mergeproof)`,
    argv: ['node', ...tieringFlags, posix.join(home, 'node_modules', bin), ...(major === 5 ? [] : ['--ignoreDeprecations', '6.0'])],
    library: { compiler: `${home}/node_modules/typescript`, vueTsc: command === 'tsc' ? undefined : `${home}/node_modules/vue-tsc`, options: major === 5 ? {} : { ignoreDeprecations: '6.0' } },
    mounts: [{ host: await provideTools(sandbox, packages), guest: home }],
  }
}

/** A compiler that has a JavaScript API: the folder of its package in a box with these mounts. */
export async function compilerFor(sandbox: Sandbox, installedDir: string, dir: string): Promise<Pick<Checker, 'mounts'> & { compiler: string }> {
  const own = findInstalled(installedDir, dir, 'typescript')
  if (own && Number.parseInt(own.version) < 7) return { compiler: own.path, mounts: [] }
  return { compiler: `${home}/node_modules/typescript`, mounts: [{ host: await provideTools(sandbox, brought), guest: home }] }
}
