import { existsSync, lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { strangerId } from './layout.ts'

export function findBwrap(): string | undefined {
  // The distribution's build comes first: it gets security fixes, and AppArmor profiles name its path.
  const folders = ['/usr/bin', ...(process.env.PATH ?? '').split(delimiter)].filter((folder) => folder.startsWith('/'))
  return folders.map((folder) => join(folder, 'bwrap')).find(existsSync)
}

/** The "root" of a namespace with a single id is an ordinary user who has nobody else to become. */
export function isRoot(): boolean {
  if (process.getuid!() !== 0) return false
  const ranges = readFileSync('/proc/self/uid_map', 'utf8').trim().split('\n').map((line) => line.trim().split(/\s+/).map(Number))
  return ranges.some(([first = 0, , count = 0]) => first <= strangerId && strangerId < first + count)
}

const programs = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64']
/** /etc can hold secrets, so only these parts of it are shared. */
export const settings = ['alternatives', 'ld.so.cache', 'fonts', 'chromium', 'chromium.d', 'os-release', 'mime.types', 'protocols', 'services']
export const networkSettings = ['resolv.conf', 'hosts', 'nsswitch.conf', 'ssl/certs', 'pki/tls/certs', 'pki/ca-trust', 'ca-certificates']
const certificateBundles = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt']

const share = (path: string) => ['--ro-bind-try', path, path]

export function systemArguments(): string[] {
  return [
    ...programs.filter(existsSync).flatMap((path) => (lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : share(path))),
    ...settings.flatMap((name) => share(`/etc/${name}`)),
  ]
}

/** DNS, and the authorities that the host trusts, such as a company proxy's. */
export function networkAccess(): { files: [string, string][]; args: string[]; env: Record<string, string> } {
  const system = [process.env.SSL_CERT_FILE ?? '', ...certificateBundles].find(existsSync)
  const extra = [process.env.NODE_EXTRA_CA_CERTS ?? '', system ?? ''].find(existsSync)
  const bundles = Object.entries({ SSL_CERT_FILE: system, NODE_EXTRA_CA_CERTS: extra })
  const found = bundles.flatMap(([name, host]) => (host ? [{ name, host, guest: `/opt/certificates/${name}.pem` }] : []))
  return {
    files: found.map(({ host, guest }) => [host, guest]),
    args: networkSettings.flatMap((name) => share(`/etc/${name}`)),
    env: Object.fromEntries(found.map(({ name, guest }) => [name, guest])),
  }
}
