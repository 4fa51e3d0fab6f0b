import { extname, join, relative } from 'node:path'
import { boxFolder, guestRoot } from '../../sandbox/types.ts'

/** Our own folder in the box. */
export const workDir = `${boxFolder}/tmp/mergeproof-render`
/** Node's compile cache, for what starts more than once in a box. */
export const compiledDir = join(workDir, 'compiled')
export const buildResultFile = join(workDir, 'build.json')
export const serverLogFile = join(workDir, 'server.jsonl')
export const swapsFile = join(workDir, 'swaps.json')
export const upstreamsFile = join(workDir, 'upstreams.json')

/** One of our scripts, by its name under toolchains/, with whichever extension this copy of Mergeproof has. */
export const scriptPath = (name: string): string => join(import.meta.dirname, '..', name + extname(import.meta.filename))

/** The repository's path for a file in the box, unless the file is installed or generated. */
export function sourcePath(file: string): string | undefined {
  const path = relative(guestRoot, file)
  return file.startsWith(`${guestRoot}/`) && !/(^|\/)(node_modules|\.nuxt|\.output)\/|virtual:|\0/.test(path) ? path : undefined
}
