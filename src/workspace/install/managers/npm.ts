import { repositoryNpmrc } from '../settings.ts'
import { guestDownloads, type Manager, type Packages } from '../types.ts'

export function npm(packages: Packages): Manager {
  const { version } = packages.packageManager
  return {
    ...(version && { tool: { npm: version } }),
    settings: { '.npmrc': repositoryNpmrc(packages) },
    install: (frozen) => ['npm', frozen ? 'ci' : 'install', '--prefer-offline'],
    add: (specs, { dev }) => ['npm', 'install', '--package-lock-only', dev ? '--save-dev' : '--save-prod', ...specs],
    outdated: /are in sync|can only install with an existing/,
    installEnv: { npm_config_cache: `${guestDownloads}/npm`, npm_config_audit: 'false', npm_config_fund: 'false', npm_config_logs_max: '0' },
    env: {},
  }
}
