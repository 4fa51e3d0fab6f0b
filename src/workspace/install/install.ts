import { mkdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { remove } from '../../core/cache.ts'
import { UserError } from '../../core/errors.ts'
import { keyOf, sha256 } from '../../core/hash.ts'
import type { Change } from '../../core/tree.ts'
import { builtBy } from '../../sandbox/guarantees.ts'
import { guestRoot } from '../../sandbox/types.ts'
import { describeFailure, outputOf, withBox } from '../commands.ts'
import { statInside } from '../files.ts'
import { cachedLayer, type Layer } from '../layer.ts'
import { installMs } from '../limits.ts'
import { contain } from '../links.ts'
import { inDir } from '../manifest.ts'
import { buildScripts } from './builds.ts'
import { installInputs } from './inputs.ts'
import { buildAlone, machine } from './native.ts'
import { withOnlineBox } from './online.ts'
import { runScript, type Script } from './scripts.ts'
import type { Installer, Packages, Progress } from './types.ts'

export const fingerprint = (files: readonly Change[]): unknown[] => files.map(({ path, content, mode }) => [path, mode, content && sha256(content)])

export function installKey(packages: Packages, manager: Installer): string {
  return keyOf(fingerprint(installInputs(packages, manager)), packages.packageManager.name, manager.tool, manager.buildSettings, machine(), ...builtBy(manager.sandbox))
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
  const builds: Script[][] = []
  // Before any other script has run, while the files are as they were downloaded.
  for (const scripts of buildScripts(dir, manifests.map((manifest) => manifest.dir), installer.builds)) {
    onProgress?.(`Building ${scripts[0]!.env!.npm_package_name}`)
    if (!(await buildAlone(installer.sandbox, dir, scripts, signal))) builds.push(scripts)
  }
  if (builds.length === 0) return []
  const env = { PATH: installer.path.join(':'), INIT_CWD: inDir(guestRoot, packageManager.dir), ...installer.env }
  const opening = installer.sandbox.open({ layers: [], mounts: [...installer.mounts, { host: dir, guest: guestRoot, writable: true }], env })
  return withBox(opening, async (box) => {
    const warnings: string[] = []
    for (const scripts of builds) {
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
