import { readText } from '../../../core/tree.ts'
import { inDir } from '../../manifest.ts'
import { repositoryNpmrc } from '../settings.ts'
import { guestDownloads, type Manager, type Packages } from '../types.ts'

export function bun(packages: Packages): Manager {
  const { tree, packageManager: { dir, version = '1' } } = packages
  // bunfig.toml can name a scanner for Bun to run, so only its layout is kept.
  const layout = readText(tree, inDir(dir, 'bunfig.toml'))?.match(/^\s*(linker|exact|peer)\s*=\s*["'\w]+/gm) ?? []
  const inert = ['--ignore-scripts', '--backend=copyfile']
  return {
    tool: { bun: version },
    settings: { '.npmrc': repositoryNpmrc(packages), 'bunfig.toml': ['[install]', ...layout, ''].join('\n') },
    install: (frozen) => ['bun', 'install', ...(frozen ? ['--frozen-lockfile'] : []), ...inert],
    add: (specs, { dev }) => ['bun', 'add', ...(dev ? ['--dev'] : []), ...inert, ...specs],
    outdated: /lockfile is frozen/,
    installEnv: { BUN_INSTALL_CACHE_DIR: `${guestDownloads}/bun` },
    env: { DO_NOT_TRACK: '1' },
  }
}
