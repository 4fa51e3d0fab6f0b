import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { readText } from '../../core/tree.ts'
import { guestHome } from '../../sandbox/runtime.ts'
import { inDir } from '../manifest.ts'
import type { Packages } from './types.ts'

/** The settings of npm and pnpm that decide what is installed, and where. A repository gets no others into the box with the network. */
const layoutSettings = new Set(
  `registry registries packages catalog catalogs overrides packageExtensions patchedDependencies peerDependencyRules allowedDeprecatedVersions
  allowUnusedPatches allowNonAppliedPatches ignorePatchFailures ignoredOptionalDependencies supportedArchitectures nodeLinker hoist hoistPattern
  hoistingLimits publicHoistPattern shamefullyHoist hoistWorkspacePackages autoInstallPeers strictPeerDependencies dedupePeerDependents dedupePeers
  dedupeDirectDeps dedupeInjectedDeps resolvePeersFromWorkspaceRoot excludeLinksFromLockfile peersSuffixMaxLength injectWorkspacePackages
  linkWorkspacePackages preferWorkspacePackages sharedWorkspaceLockfile resolutionMode savePrefix saveExact minimumReleaseAge minimumReleaseAgeExclude
  blockExoticSubdeps legacyPeerDeps strictPeerDeps force installLinks installStrategy lockfileVersion omitLockfileRegistryResolved`.split(/\s+/),
)

const defaultRegistry = 'https://registry.npmjs.org/'
const credential = /^(_authToken|_auth|_password|username)$/
const connection = /^(registry|@.+:registry|\/\/.+:(_authToken|_auth|_password|username)|(https?-)?proxy|no-?proxy|ca(\[\])?|strict-ssl|always-auth|fetch-.+|maxsockets|omit-lockfile-registry-resolved)$/

const camelCase = (key: string) => key.replace(/\[\]$/, '').replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())

export function parseNpmrc(text = ''): [string, string][] {
  return [...text.matchAll(/^\s*([^#;=\s][^=\r\n]*?)[ \t]*=[ \t]*(.*?)\s*$/gm)].map(([, key = '', value = '']) => [key, value.replace(/^(["'])(.*)\1$/, '$2')])
}

const formatNpmrc = (entries: [string, string][]) => entries.map(([key, value]) => `${key}=${value}\n`).join('')

export function pick(data: object | undefined, isKept: (key: string) => boolean): Record<string, unknown> {
  return Object.fromEntries(Object.entries(data ?? {}).filter(([key]) => isKept(key)))
}

export const isLayoutSetting = (key: string): boolean => layoutSettings.has(camelCase(key)) || /^@.+:registry$/.test(key)

/** The repository's .npmrc. A line that names a variable is left out: the repository does not choose where the user's secrets go. */
export function repositoryNpmrc({ tree, packageManager }: Packages): string {
  return formatNpmrc(parseNpmrc(readText(tree, inDir(packageManager.dir, '.npmrc'))).filter(([key, value]) => isLayoutSetting(key) && !value.includes('${')))
}

const expand = (text: string) => text.replace(/\$\{(\w+)(?:\?|:?-([^}]*))?\}/g, (_, name: string, fallback = '') => process.env[name] || fallback)

const readUserFile = (file: string) => (existsSync(file) ? expand(readFileSync(file, 'utf8')) : '')

function userNpmSettings(): Map<string, string> {
  const fromEnv = Object.entries(process.env).flatMap(([name, value = '']): [string, string][] => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1]
    return key && value ? [[/^[/@_]/.test(key) ? key : key.toLowerCase().replaceAll('_', '-'), value]] : []
  })
  const file = new Map(fromEnv).get('userconfig') ?? join(homedir(), '.npmrc')
  return new Map([['registry', defaultRegistry], ...parseNpmrc(readUserFile(file)), ...fromEnv])
}

/** Yarn 2 and later read no .npmrc, so the user's registries and tokens are restated for them. */
function userYarnrc(npm: [string, string][]): string {
  const matching = (pattern: RegExp, setting: string) =>
    Object.fromEntries(npm.filter(([key]) => pattern.test(key)).map(([key, value]) => [pattern.exec(key)![1], { [setting]: value }]))
  const restated = {
    npmRegistryServer: new Map(npm).get('registry')!.replace(/\/$/, ''),
    npmScopes: matching(/^@(.+):registry$/, 'npmRegistryServer'),
    npmRegistries: matching(/^(\/\/.+?)\/?:_authToken$/, 'npmAuthToken'),
  }
  return stringify({ ...restated, ...pick(parse(readUserFile(join(homedir(), '.yarnrc.yml'))), (key) => /^(npm|https?Proxy|enableStrictSsl|unsafeHttpWhitelist)/.test(key)) })
}

/** How this user reaches registries: files for the install box's home folder, and variables. */
export function userAccess(): { files: Record<string, string>; env: Record<string, string> } {
  const settings = userNpmSettings()
  const host = settings.get('registry')!.replace(/^https?:/, '').replace(/\/?$/, '/')
  // A token that names no registry would go to whichever one the repository picks.
  const entries = [...settings].map(([key, value]): [string, string] => [credential.test(key) ? `${host}:${key}` : key, value]).filter(([key]) => connection.test(key))
  const authorities = readUserFile(settings.get('cafile') ?? '')
  const proxies = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name))
  return {
    files: { '.npmrc': formatNpmrc(entries), '.yarnrc.yml': userYarnrc(entries), ...(authorities && { 'authorities.pem': authorities }) },
    env: { ...(Object.fromEntries(proxies) as Record<string, string>), ...(authorities && { NODE_EXTRA_CA_CERTS: `${guestHome}/authorities.pem` }) },
  }
}
