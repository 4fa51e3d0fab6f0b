import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { keyOf, sha256 } from '../../core/hash.ts'
import { builtBy } from '../../sandbox/guarantees.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { withBox } from '../commands.ts'
import { statInside } from '../files.ts'
import { folderTree, walk } from '../folder.ts'
import { cachedLayer } from '../layer.ts'
import { contain } from '../links.ts'
import { runScript, type Script } from './scripts.ts'

/** On macOS, /usr/bin has stubs for them whether or not they are installed. */
const compilers = process.platform === 'darwin' ? '/Library/Developer/CommandLineTools/usr/bin' : '/usr/bin'

/** What a compiled module depends on. One that could not be built gets another try once the compiler is there. */
export const machine = (): unknown[] => [process.version, process.platform, process.arch, ['make', 'c++', 'python3'].map((name) => existsSync(`${compilers}/${name}`))]

const output = '/opt/built'

/**
 * Compiles a native module once for all lockfiles: better-sqlite3 alone takes a minute. The box holds that one package,
 * so nothing but its own files can shape what others later take from the cache. False if it cannot be built that way.
 */
export async function buildAlone(sandbox: Sandbox, root: string, scripts: Script[], signal?: AbortSignal): Promise<boolean> {
  const [script] = scripts
  if (!script || scripts.length > 1 || !/\bnode-gyp rebuild( --release)?$/.test(script.command)) return false
  const dir = join(root, script.dir)
  if (statInside(dir, 'build')) return false
  const sources = folderTree(dir, () => walk(dir, new Set()))
  const key = keyOf(machine(), sources.paths.map((path) => [path, sources.mode(path), sha256(sources.read(path)!)]), ...builtBy(sandbox))
  const compile = async (files: string) => {
    const command = `(${script.command}) && rm -rf build/Release/obj* build/Release/*.a && cp -R build ${output}`
    const opening = sandbox.open({ layers: [dir], mounts: [{ host: files, guest: output, writable: true }] })
    const failure = await withBox(opening, (box) => runScript(box, { title: script.title, dir: '', command }, signal))
    contain(files)
    return failure ? [failure] : []
  }
  const built = await cachedLayer('native', key, compile, signal)
  if (built.warnings.length > 0) return false
  cpSync(built.dir, dir, { recursive: true, verbatimSymlinks: true })
  return true
}
