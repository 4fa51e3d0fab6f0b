import { minVersion } from 'semver'
import { stringify } from 'yaml'
import { UserError } from '../../../core/errors.ts'
import { readText } from '../../../core/tree.ts'
import { inDir, readData } from '../../manifest.ts'
import { pick, repositoryNpmrc } from '../settings.ts'
import { guestDownloads, type Manager, type Packages } from '../types.ts'

const layoutSetting = /^(npmRegistryServer|packageExtensions|catalogs?|compressionLevel|nmHoistingLimits|nmSelfReferences|defaultSemverRangePrefix|supportedArchitectures|enableTransparentWorkspaces)$/

function classic(packages: Packages, version: string): Manager {
  const inert = ['--ignore-scripts', '--ignore-engines', '--non-interactive', '--mutex', `file:${guestDownloads}/yarn.mutex`]
  return {
    tool: { yarn: version },
    settings: { '.npmrc': repositoryNpmrc(packages) },
    install: (frozen) => ['yarn', 'install', ...(frozen ? ['--frozen-lockfile'] : []), ...inert],
    add: (specs, { dev }) => ['yarn', 'add', '--ignore-workspace-root-check', ...(dev ? ['--dev'] : []), ...inert, ...specs],
    outdated: /lockfile needs to be updated/,
    installEnv: { YARN_CACHE_FOLDER: `${guestDownloads}/yarn`, YARN_IGNORE_SCRIPTS: 'true' },
    env: { YARN_IGNORE_PATH: '1' },
  }
}

function berry(version: string, settings: { npmScopes?: Record<string, object> } = {}): Manager {
  const npmScopes = Object.fromEntries(Object.entries(settings.npmScopes ?? {}).map(([scope, values]) => [scope, pick(values, (key) => key === 'npmRegistryServer')]))
  return {
    tool: { '@yarnpkg/cli-dist': version },
    settings: { '.yarnrc.yml': stringify({ ...pick(settings, (key) => layoutSetting.test(key)), npmScopes }) },
    lockfile(text) {
      const name = /^ {2}resolution: "(.+?)@[^"]*#commit=/m.exec(text)?.[1]
      if (name) throw new UserError('git-dependency', `Yarn would run the scripts of the git dependency ${name} with the network on. Depend on a published version or a tarball of it.`)
      return text
    },
    install: (frozen) => ['yarn', 'install', frozen ? '--immutable' : '--no-immutable'],
    add: (specs, { dev }) => ['yarn', 'add', '--mode=update-lockfile', ...(dev ? ['--dev'] : []), ...specs],
    outdated: /YN0028/,
    // Without git, a git dependency that no lockfile lists fails before Yarn can pack it.
    installEnv: { YARN_ENABLE_SCRIPTS: 'false', YARN_GLOBAL_FOLDER: `${guestDownloads}/berry`, YARN_ENABLE_IMMUTABLE_INSTALLS: 'false', GIT_ALLOW_PROTOCOL: 'none' },
    env: { YARN_IGNORE_PATH: '1', YARN_NODE_LINKER: 'node-modules', YARN_ENABLE_GLOBAL_CACHE: 'true', YARN_ENABLE_TELEMETRY: 'false' },
  }
}

export function yarn(packages: Packages): Manager {
  const { tree, packageManager: { dir, version: pinned, lockfile } } = packages
  const settings = readData<{ yarnPath: string; npmScopes: Record<string, object> }>(tree, inDir(dir, '.yarnrc.yml'))
  const format = Number(/^__metadata:\s+version: (\d+)/m.exec((lockfile && readText(tree, lockfile)) ?? '')?.[1])
  const inferred = format ? (format < 7 ? '3' : '4') : settings && !lockfile ? '4' : '1'
  const version = pinned ?? /yarn-(\d+\.\d+\.\d+)\.c?js$/.exec(settings?.yarnPath ?? '')?.[1] ?? inferred
  return minVersion(version)?.major === 1 ? classic(packages, version) : berry(version, settings)
}
