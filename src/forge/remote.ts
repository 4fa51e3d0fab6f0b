import { UserError } from '../core/errors.ts'
import { github } from './github.ts'
import { gitlab } from './gitlab.ts'
import { pathBelow } from './http.ts'
import type { Forge } from './types.ts'

const forges = [github, gitlab]

export interface Remote {
  forge: Forge
  /** Such as `acme/shop`. */
  path: string
  /** What git is given. */
  url: string
}

function pathOn(forge: Forge, url: URL): string | undefined {
  if (url.protocol !== 'ssh:') return pathBelow(forge.address(), url)
  return url.hostname === new URL(forge.address()).hostname ? url.pathname.slice(1) : undefined
}

/** The forge and repository that a git URL names, in HTTPS, SSH or `user@host:path` form. */
export function findRemote(text: string): Remote | undefined {
  const url = URL.parse(text.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'))
  for (const forge of forges) {
    const path = url && pathOn(forge, url)?.replace(/(\.git)?\/?$/, '')
    // A password in the URL stays out of every command and record. The forge's token is used.
    if (path && /^[\w.-]+(\/[\w.-]+)+$/.test(path)) return { forge, path, url: url.protocol === 'ssh:' ? text : `${forge.address()}/${path}.git` }
  }
  return undefined
}

export function requireRemote(text: string): Remote {
  const remote = findRemote(text)
  if (remote) return remote
  const known = forges.map((forge) => forge.address()).join(' or ')
  throw new UserError('unknown-forge', `${text.replace(/\/\/[^/]*@/, '//')} is not a repository on ${known}. For a host of your own, set GITHUB_SERVER_URL or GITLAB_URL.`)
}
