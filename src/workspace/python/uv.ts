import { mkdirSync } from 'node:fs'
import { UserError } from '../../core/errors.ts'
import { keyOf } from '../../core/hash.ts'
import { cacheDir } from '../../core/home.ts'
import { builtBy, fetchedBy } from '../../sandbox/guarantees.ts'
import type { Box, BoxSpec, Sandbox } from '../../sandbox/types.ts'
import { cached, claim } from '../../core/cache.ts'
import { describeFailure, withBox } from '../commands.ts'
import { guestDownloads, type Progress } from '../install/types.ts'
import { installMs } from '../limits.ts'
import { contain } from '../links.ts'
import type { Interpreter } from './interpreter.ts'

type Mounts = NonNullable<BoxSpec['mounts']>

const version = '0.14.0'
const guestUv = '/opt/uv'

/** uv and an interpreter, with what puts them into a box. */
export interface Uv extends Progress {
  sandbox: Sandbox
  python: Interpreter
  mounts: Mounts
  env: Record<string, string>
}

/** The user's own indexes and proxies. pip's variables serve uv too, and the other way round. */
function userAccess(): Record<string, string> {
  const { env } = process
  const index = env.UV_DEFAULT_INDEX ?? env.UV_INDEX_URL ?? env.PIP_INDEX_URL
  const extra = env.UV_EXTRA_INDEX_URL ?? env.PIP_EXTRA_INDEX_URL
  const given = Object.entries(env).filter(([name]) => /^((https?|all|no)_proxy|UV_INDEX(_\w+_(USERNAME|PASSWORD))?|UV_HTTP_TIMEOUT)$/i.test(name))
  return { ...(Object.fromEntries(given) as Record<string, string>), ...(index && { UV_DEFAULT_INDEX: index, PIP_INDEX_URL: index }), ...(extra && { UV_EXTRA_INDEX_URL: extra }) }
}

/** Runs a step of an install, which must succeed, and returns its output. */
export async function step(box: Box, what: string, argv: string[], { signal }: Progress, input?: string): Promise<string> {
  const result = await box.exec(argv, { input, timeoutMs: installMs, signal })
  if (result.code === 0) return result.stdout
  throw new UserError('install-failed', `${describeFailure(what, result)}\nCheck that it installs here by hand. Indexes and proxies are read from UV_DEFAULT_INDEX, PIP_INDEX_URL and their like.`)
}

/** A box with the network. It holds no file of the repository, and no command in it may build a package. */
export function withOnlineUv<T>(uv: Uv, mounts: Mounts, use: (box: Box) => Promise<T>): Promise<T> {
  const downloads = cacheDir('downloads', ['uv', ...fetchedBy(uv.sandbox)].join('-'))
  claim(downloads)
  mkdirSync(downloads, { recursive: true })
  const env = { ...userAccess(), ...uv.env, UV_CACHE_DIR: guestDownloads }
  return withBox(uv.sandbox.open({ layers: [], network: true, mounts: [...uv.mounts, ...mounts, { host: downloads, guest: guestDownloads, writable: true, shared: true }], env }), use)
}

const bootstrap = `python=$0
"$python" -m pip --version >/dev/null 2>&1 || { "$python" -m venv /tmp/pip && python=/tmp/pip/bin/python; } || { echo "$0 has neither pip nor venv. Install python3-pip."; exit 1; }
PIP_CERT=$SSL_CERT_FILE "$python" -m pip install --quiet --disable-pip-version-check --no-cache-dir --only-binary :all: --no-deps --no-compile --target ${guestUv} uv==${version}`

/** Our own uv, which the interpreter's pip fetches once. */
export async function provideUv(sandbox: Sandbox, python: Interpreter, { signal, onProgress }: Progress): Promise<Uv> {
  const env = { PATH: `${guestUv}/bin`, UV_PYTHON_DOWNLOADS: 'never', UV_LINK_MODE: 'copy', NO_COLOR: '1' }
  const uv = { sandbox, python, mounts: python.mounts, env, signal, onProgress }
  const fetch = async (dir: string) => {
    onProgress?.('Installing uv')
    await withOnlineUv(uv, [{ host: dir, guest: guestUv, writable: true }], (box) => step(box, 'Installing uv with pip', ['sh', '-c', bootstrap, python.path], uv))
    contain(dir)
  }
  return { ...uv, mounts: [...python.mounts, { host: await cached('dependencies', keyOf('uv', version, process.arch, ...builtBy(sandbox)), fetch, signal), guest: guestUv }] }
}
