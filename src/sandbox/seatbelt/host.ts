import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { cacheDir, stateDir } from '../../core/home.ts'
import { networkSettings, settings } from '../bubblewrap/host.ts'
import { guestHome } from '../runtime.ts'

export const isMac = process.platform === 'darwin'

const system = isMac ? ['System', 'Library', 'bin', 'sbin', 'usr', 'dev', 'private'] : ['bin', 'sbin', 'usr', 'dev', 'proc', 'sys', 'lib', 'lib32', 'lib64']
const privateOnMac = ['/private/tmp', '/private/var/tmp', '/private/var/folders', '/private/var/root', '/Library/Keychains', '/usr/local/var', '/opt/homebrew/var']
/** Homebrew's and MacPorts' programs, and the git and compilers behind Apple's stubs. */
const toolsOnMac = ['/opt/homebrew', '/opt/local', '/Applications/Xcode.app']

export const realPaths = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))]

/** All but the system's own folders, so that a checkout is hidden wherever it lies. */
export function hiddenFolders(): string[] {
  const top = readdirSync('/', { withFileTypes: true }).filter((entry) => entry.isDirectory() && !system.includes(entry.name))
  return realPaths([...top.map(({ name }) => `/${name}`), ...(isMac ? privateOnMac : []), homedir(), tmpdir(), cacheDir(), stateDir()]).filter((path) => path !== '/')
}

export function systemFiles(network: boolean): string[] {
  return (isMac ? toolsOnMac : ['passwd', 'group', 'hosts', ...settings, ...(network ? networkSettings : [])].map((name) => `/etc/${name}`)).filter(existsSync)
}

/** Apple's frameworks ask the system for the home folder, not the environment, and older systems have no C.UTF-8. */
export const systemEnv: Record<string, string> = isMac ? { CFFIXED_USER_HOME: guestHome, LANG: 'en_US.UTF-8' } : {}

/** They go last, so that no other Node comes before ours. */
export const systemPath: string[] = isMac ? ['/opt/homebrew/bin', '/usr/sbin', '/sbin'] : []
