import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { keyOf, sha256 } from '../../core/hash.ts'
import type { Change } from '../../core/tree.ts'
import { guestRoot } from '../../sandbox/types.ts'
import { cached } from '../cache.ts'
import { describeFailure, outputOf, withBox } from '../commands.ts'
import { remove, statInside } from '../files.ts'
import { installMs } from '../limits.ts'
import { contain } from '../links.ts'
import { inDir } from '../manifest.ts'
import { buildScripts } from './builds.ts'
import { installInputs } from './inputs.ts'
import { withOnlineBox } from './online.ts'
import { runScript } from './scripts.ts'
import type { Installer, Manager, Packages, Progress } from './types.ts'

/** A cache entry that serves as a layer. */
export interface Layer {
  dir: string
  warnings: string[]
}

export async function cachedLayer(kind: string, key: string, fill: (dir: string) => Promise<string[]>, signal?: AbortSignal): Promise<Layer> {
  const build = async (aside: string) => {
    mkdirSync(join(aside, 'files'))
    writeFileSync(join(aside, 'warnings.json'), JSON.stringify(await fill(join(aside, 'files'))))
  }
  const entry = await cached(kind, key, build, signal)
  return { dir: join(entry, 'files'), warnings: JSON.parse(readFileSync(join(entry, 'warnings.json'), 'utf8')) as string[] }
}

export const fingerprint = (files: readonly Change[]): unknown[] => files.map(({ path, content, mode }) => [path, mode, content && sha256(content)])

export function installKey(packages: Packages, manager: Manager): string {
  // A native module that could not be built gets another try once the compiler is there.
  const compilers = ['make', 'c++', 'python3'].map((name) => existsSync(`/usr/bin/${name}`))
  const machine = [process.version, process.platform, process.arch, compilers]
  return keyOf(fingerprint(installInputs(packages, manager)), packages.packageManager.name, manager.tool, manager.buildSettings, machine)
}

function download(packages: Packages, installer: Installer, dir: string, { signal }: Progress): Promise<string[]> {
  const { lockfile, dir: cwd } = packages.packageManager
  return withOnlineBox(installer, installInputs(packages, installer), dir, async (box) => {
    const run = (frozen: boolean) => box.exec(installer.install(frozen), { cwd: cwd || '.', timeoutMs: installMs, signal })
    let result = await run(Boolean(lockfile))
    const isOutdated = Boolean(lockfile) && result.code !== 0 && installer.outdated.test(outputOf(result))
    if (isOutdated) result = await run(false)
    if (result.code === 0) return isOutdated ? [`${lockfile} does not match the manifests, so some versions were resolved afresh. Install, and commit the lockfile.`] : []
    const help = 'Check that it installs here by hand. Registries, tokens and proxies are read from your own ~/.npmrc and environment.'
    throw new UserError('install-failed', `${describeFailure(`Installing with ${packages.packageManager.name}`, result)}\n${help}`)
  })
}

async function build({ manifests, packageManager }: Packages, installer: Installer, dir: string, { signal, onProgress }: Progress): Promise<string[]> {
  const builds = buildScripts(dir, manifests.map((manifest) => manifest.dir), installer.builds)
  if (builds.length === 0) return []
  const env = { PATH: installer.path.join(':'), INIT_CWD: inDir(guestRoot, packageManager.dir), ...installer.env }
  const opening = installer.sandbox.open({ layers: [], mounts: [...installer.mounts, { host: dir, guest: guestRoot, writable: true }], env })
  return withBox(opening, async (box) => {
    const warnings: string[] = []
    for (const scripts of builds) {
      onProgress?.(`Building ${scripts[0]!.env!.npm_package_name}`)
      let failure: string | undefined
      for (const script of scripts) failure ??= await runScript(box, script, signal)
      if (failure) warnings.push(failure)
    }
    return warnings
  })
}

/** The `node_modules` folders of these packages, laid out as in the repository. */
export function install(packages: Packages, installer: Installer, progress: Progress): Promise<Layer> {
  const fill = async (files: string) => {
    if (packages.manifests.every(({ dependencies }) => Object.keys(dependencies).length === 0) && packages.manifests.length < 2) return []
    const work = join(files, '../work')
    mkdirSync(work)
    progress.onProgress?.(`Installing dependencies with ${packages.packageManager.name}`)
    const warnings = await download(packages, installer, work, progress)
    contain(work)
    warnings.push(...(await build(packages, installer, work, progress)))
    for (const modules of packages.manifests.map(({ dir }) => inDir(dir, 'node_modules')).filter((path) => statInside(work, path)?.isDirectory())) {
      mkdirSync(dirname(join(files, modules)), { recursive: true })
      renameSync(join(work, modules), join(files, modules))
    }
    contain(files)
    await remove(work)
    return warnings
  }
  return cachedLayer('dependencies', installKey(packages, installer), fill, progress.signal)
}
