import picomatch from 'picomatch'
import { minVersion } from 'semver'
import { stringify } from 'yaml'
import { readText } from '../../../core/tree.ts'
import { guestRoot } from '../../../sandbox/types.ts'
import { inDir, readData, readPackage } from '../../manifest.ts'
import { isLayoutSetting, pick, repositoryNpmrc } from '../settings.ts'
import { guestDownloads, type Manager, type Packages } from '../types.ts'

interface BuildSettings {
  allowBuilds?: Record<string, boolean>
  onlyBuiltDependencies?: string[]
  neverBuiltDependencies?: string[]
  dangerouslyAllowAllBuilds?: boolean
}

/** The major version that writes a lockfile of this format. */
function versionFor(lockfile = ''): string {
  if (lockfile.startsWith('---')) return '11'
  return { 5: '7', 6: '8' }[Number(/^lockfileVersion: ['"]?(\d+)/m.exec(lockfile)?.[1])] ?? '10'
}

function buildPolicy(settings: BuildSettings, pinnedMajor: number | undefined): Manager['builds'] {
  const { allowBuilds, onlyBuiltDependencies, neverBuiltDependencies = [], dangerouslyAllowAllBuilds } = settings
  const allowed = [...(onlyBuiltDependencies ?? []), ...Object.keys(allowBuilds ?? {}).filter((name) => allowBuilds![name] === true)]
  const isAllowed = picomatch(allowed.map((entry) => entry.replace(/(?<=.)@.*/, '')))
  // From version 10, pnpm builds only what the repository lists.
  const needsListing = !dangerouslyAllowAllBuilds && Boolean(allowBuilds ?? onlyBuiltDependencies ?? (pinnedMajor ?? 0) >= 10)
  return (name) => (needsListing ? isAllowed(name) : !neverBuiltDependencies.includes(name))
}

/** pnpm read `npm_config_*` up to version 10, and reads `pnpm_config_*` since. */
function configured(settings: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).flatMap(([key, value]) => [[`npm_config_${key}`, value], [`pnpm_config_${key}`, value]]))
}

export function pnpm(packages: Packages): Manager {
  const { tree, packageManager: { dir, version, lockfile } } = packages
  const workspace = readData(tree, inDir(dir, 'pnpm-workspace.yaml'))
  const buildSettings = pick({ ...(readPackage(tree, dir)?.pnpm as object), ...workspace }, (key) => /Built|Builds/.test(key))
  const inert = ['--ignore-scripts', '--ignore-pnpmfile']
  return {
    tool: { pnpm: version ?? versionFor(lockfile && readText(tree, lockfile)) },
    settings: {
      '.npmrc': repositoryNpmrc(packages),
      ...(workspace && { 'pnpm-workspace.yaml': stringify({ packages: ['.'], ...pick(workspace, isLayoutSetting) }) }),
    },
    // The lockfile already holds what a .pnpmfile did, but pnpm refuses it if the file is absent.
    lockfile: (text) => text.replace(/^pnpmfileChecksum: .*\r?\n/m, ''),
    install: (frozen) => ['pnpm', 'install', frozen ? '--frozen-lockfile' : '--no-frozen-lockfile', ...inert],
    add: (specs, { dev, atWorkspaceRoot }) => ['pnpm', 'add', '--lockfile-only', dev ? '--save-dev' : '--save-prod', ...(atWorkspaceRoot && workspace ? ['-w'] : []), ...inert, ...specs],
    outdated: /ERR_PNPM_(OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH|LOCKFILE_MISSING_DEPENDENCY|FROZEN_LOCKFILE_WITH_OUTDATED)/,
    installEnv: configured({
      store_dir: `${guestDownloads}/pnpm`,
      cache_dir: `${guestDownloads}/pnpm-metadata`,
      package_import_method: 'clone-or-copy',
      enable_global_virtual_store: 'false',
      strict_dep_builds: 'false',
      update_notifier: 'false',
    }),
    env: {
      // pnpm's command shims set this, so configs come to rely on it. We start tools without the shims.
      NODE_PATH: inDir(guestRoot, inDir(dir, 'node_modules/.pnpm/node_modules')),
      pnpm_config_verify_deps_before_run: 'false',
      pnpm_config_pm_on_fail: 'ignore',
      ...(version ? {} : configured({ manage_package_manager_versions: 'false' })),
    },
    builds: buildPolicy(buildSettings, version ? minVersion(version)?.major : undefined),
    buildSettings,
  }
}
