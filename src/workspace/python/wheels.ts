import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { keyOf } from '../../core/hash.ts'
import { builtBy } from '../../sandbox/guarantees.ts'
import { cached, remove } from '../../core/cache.ts'
import { withBox } from '../commands.ts'
import { folderTree } from '../folder.ts'
import { contain } from '../links.ts'
import { readTable } from './files.ts'
import { backendOf } from './manifest.ts'
import { formatRequirement, type Requirement } from './requirement.ts'
import { step, withOnlineUv, type Uv } from './uv.ts'

/** A package that the index has only as source. */
export interface SourceArchive {
  name: string
  version: string
  url: string
  sha256: string
}

export const guestBackend = '/opt/backend'
const guestSource = '/opt/source'
const guestBuilt = '/opt/built'

export const linesOf = (requirements: readonly Requirement[]): string => [...new Set(requirements.map(formatRequirement))].sort().join('\n')

/** A host folder with a build's requirements, from wheels, for PYTHONPATH. */
export function provideBackend(uv: Uv, requirements: readonly Requirement[]): Promise<string> {
  const lines = linesOf(requirements.filter(({ range }) => !range.startsWith('@')))
  const argv = ['uv', 'pip', 'install', '--python', uv.python.path, '--only-binary', ':all:', '--target', guestBackend, '--requirements', '-']
  const fill = async (dir: string) => {
    await withOnlineUv(uv, [{ host: dir, guest: guestBackend, writable: true }], (box) => step(box, 'Installing the build backend with uv', argv, uv, lines))
    contain(dir)
  }
  return cached('dependencies', keyOf('backend', lines, uv.python.version, process.arch, ...builtBy(uv.sandbox)), fill, uv.signal)
}

/** A host folder with the package's wheel. The archive is fetched with the network, and its code runs only without. */
export function buildWheel(uv: Uv, { name, version, url, sha256 }: SourceArchive): Promise<string> {
  const fill = async (dir: string) => {
    uv.onProgress?.(`Building ${name} ${version}`)
    const [source, built] = [join(dir, 'source'), join(dir, 'wheel')]
    for (const folder of [source, built]) mkdirSync(folder)
    const mounts = [{ host: source, guest: guestSource, writable: true }]
    await withOnlineUv(uv, mounts, (box) => {
      const archive = /\.zip(#|\?|$)/.test(url) ? '/tmp/source.zip' : '/tmp/source'
      return step(box, `Downloading ${name} ${version}`, [uv.python.path, '-I', box.guestPath(join(import.meta.dirname, 'fetch_source.py')), url, sha256, archive, guestSource], uv)
    })
    const backend = await provideBackend(uv, backendOf(readTable(folderTree(source), 'pyproject.toml'), `The pyproject.toml of ${name}`))
    const env = { ...uv.env, PATH: `${uv.env.PATH}:${guestBackend}/bin`, PYTHONPATH: guestBackend }
    const opening = uv.sandbox.open({ layers: [], mounts: [...uv.mounts, ...mounts, { host: backend, guest: guestBackend }, { host: built, guest: guestBuilt, writable: true }], env })
    // An empty environment, so that the system's own setuptools and its plugins take no part.
    const script = `uv venv --quiet --python "$0" /tmp/empty && uv build --quiet --offline --no-config --wheel --no-build-isolation --python /tmp/empty --out-dir ${guestBuilt} ${guestSource}`
    await withBox(opening, (box) => step(box, `Building ${name} ${version} offline`, ['sh', '-c', script, uv.python.path], uv))
    await remove(source)
    contain(built)
  }
  return cached('dependencies', keyOf('wheel', url, sha256, uv.python.version, process.arch, ...builtBy(uv.sandbox)), fill, uv.signal).then((dir) => join(dir, 'wheel'))
}
