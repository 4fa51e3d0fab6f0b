import { UserError } from '../../core/errors.ts'
import { keyOf } from '../../core/hash.ts'
import { builtBy } from '../../sandbox/guarantees.ts'
import type { Box } from '../../sandbox/types.ts'
import { dig, parseToml, textsOf } from '../../syntax/tables.ts'
import { outputOf, shell, withBox } from '../commands.ts'
import { cachedLayer, type Layer } from '../layer.ts'
import { installMs, maxSourceBuilds } from '../limits.ts'
import type { Requirement } from './requirement.ts'
import { step, withOnlineUv, type Uv } from './uv.ts'
import { guestVenv, isolated } from './venv.ts'
import { buildWheel, linesOf, type SourceArchive } from './wheels.ts'

/** All that an install sees, and so all that its result depends on. */
export interface Wanted {
  requirements: Requirement[]
  constraints: Requirement[]
  /** The lockfile's versions. They give way, with a warning, if they do not fit the requirements. */
  locked: Requirement[]
  indexes: string[]
  /** Guest folders for `sys.path`, after the installed packages, and one whose .pth files count too. */
  sources: string[]
  site: string
}

const wheelsOnly = ['--only-binary', ':all:']
const lacksWheel = /Wheels are required for `([\w.-]+)`/g

/**
 * Resolves from wheels alone. Where that fails for want of one, it finds the source archives to build first: uv is told that
 * those packages need nothing, so it picks their versions without running their code to ask.
 */
async function resolve(box: Box, uv: Uv, options: string[]): Promise<SourceArchive[] | undefined> {
  const names = new Set<string>()
  for (;;) {
    await shell(box, 'cat > /tmp/uv.toml', [...names].map((name) => `[[dependency-metadata]]\nname = "${name}"\n`).join(''))
    const sources = [...names].flatMap((name) => ['--no-binary', name])
    const result = await box.exec(['uv', 'pip', 'compile', '--config-file', '/tmp/uv.toml', '--format', 'pylock.toml', ...options, ...sources, '/tmp/requirements.in'], { timeoutMs: installMs, signal: uv.signal })
    if (result.code === 0) {
      const chosen = [parseToml(result.stdout).packages].flat().filter((entry) => names.has(String(dig(entry, 'name'))))
      const text = (entry: unknown, ...keys: string[]) => textsOf(dig(entry, ...keys))[0] ?? ''
      return chosen.map((entry) => ({ name: text(entry, 'name'), version: text(entry, 'version'), url: text(entry, 'sdist', 'url'), sha256: text(entry, 'sdist', 'hashes', 'sha256') }))
    }
    const lacking = [...outputOf(result).matchAll(lacksWheel)].map(([, name]) => name!).filter((name) => !names.has(name))
    if (lacking.length === 0) return undefined
    for (const name of lacking) names.add(name)
  }
}

/** Nothing is imported when Python starts with -S, so no package's .pth file runs. A file that does not compile is no fault of the install. */
const compile = `${guestVenv}/bin/python -I -S -m compileall -qq -j 0 -x '/tests?/' ${guestVenv}/lib || true`

function pathFile({ sources, site }: Wanted): string {
  return `import os, site, sys; os.environ.get("${Object.keys(isolated)[0]}") or (sys.path.extend(${JSON.stringify(sources)}), site.addsitedir(${JSON.stringify(site)}))\n`
}

async function fill(uv: Uv, wanted: Wanted, dir: string): Promise<string[]> {
  uv.onProgress?.('Installing dependencies with uv')
  const built: string[] = []
  const warnings: string[] = []
  while (built.length <= maxSourceBuilds) {
    const wheels = built.map((host, at) => ({ host, guest: `/opt/wheels/${at}` }))
    const places = [...wanted.indexes.map((url) => `--index=${url}`), ...wheels.map(({ guest }) => `--find-links=${guest}`)]
    const options = ['--python', uv.python.path, ...wheelsOnly, '--constraints', '/tmp/constraints.txt', ...places]
    const archives = await withOnlineUv(uv, [...wheels, { host: dir, guest: guestVenv, writable: true }], async (box) => {
      const constrain = (more: Requirement[]) => shell(box, 'cat > /tmp/constraints.txt', linesOf([...wanted.constraints, ...more]))
      await Promise.all([shell(box, 'cat > /tmp/requirements.in', linesOf(wanted.requirements)), constrain(warnings.length > 0 ? [] : wanted.locked)])
      let found = await resolve(box, uv, options)
      if (!found && wanted.locked.length > 0 && warnings.length === 0) {
        warnings.push('The lockfile does not match the manifests, so versions were resolved afresh. Lock again, and commit the lockfile.')
        await constrain([])
        found = await resolve(box, uv, options)
      }
      if (found?.length) return found
      // The interpreter is asked about itself only while the environment is empty: later, packages' .pth files would run in it.
      await step(box, 'Making the environment with uv', ['uv', 'venv', '--allow-existing', '--python', uv.python.path, guestVenv], uv)
      await step(box, 'Installing with uv', ['uv', 'pip', 'install', ...options.with(1, guestVenv), '--requirements', '/tmp/requirements.in'], uv)
      await shell(box, `for site in ${guestVenv}/lib/python*/site-packages; do cat > $site/mergeproof.pth; done`, box.locate(pathFile(wanted)))
      return []
    })
    if (archives.length === 0) {
      await withBox(uv.sandbox.open({ layers: [], mounts: [...uv.mounts, { host: dir, guest: guestVenv, writable: true }] }), (box) => step(box, 'Compiling', ['sh', '-c', compile], uv))
      return warnings
    }
    for (const archive of archives) built.push(await buildWheel(uv, archive))
  }
  throw new UserError('install-failed', `More than ${maxSourceBuilds} packages have no wheel for Python ${uv.python.version}. Choose another Python with .python-version.`)
}

export const venvKey = (uv: Uv, wanted: Wanted): string => keyOf('venv', wanted, uv.python.path, uv.python.version, process.arch, ...builtBy(uv.sandbox))

/** A virtual environment, for `guestVenv`. Its links lead to the interpreter, so the host reads it only through `readDistributions`. */
export const installVenv = (uv: Uv, wanted: Wanted): Promise<Layer> => cachedLayer('dependencies', venvKey(uv, wanted), (dir) => fill(uv, wanted, dir), uv.signal)
