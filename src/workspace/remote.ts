import { UserError } from '../core/errors.ts'
import { git, gitMaybe, type GitPlace } from './git.ts'

const stalledSeconds = 120
const sshVariables = ['GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_SSL_CAINFO', 'GIT_SSL_CAPATH']

/** A repository elsewhere. Nothing here changes a ref of the local one, and nothing is ever forced. */
export interface GitRemote {
  defaultBranch(): Promise<string>
  /** Brings the branch's commits here. Undefined if there is no such branch. */
  fetchBranch(name: string): Promise<string | undefined>
  fetchCommit(commit: string): Promise<void>
  /** False if the branch has commits that this one lacks. */
  push(commit: string, branch: string): Promise<boolean>
}

export const originOf = (root: string): Promise<string | undefined> => gitMaybe({ cwd: root }, ['config', '--get', 'remote.origin.url'])

/** Whether `commit` is here, and is `tip` or one of its ancestors. */
export async function isAncestor(root: string, commit: string, tip: string): Promise<boolean> {
  return (await gitMaybe({ cwd: root }, ['merge-base', '--is-ancestor', commit, tip])) !== undefined
}

export function openGitRemote(root: string, url: string, login: () => Promise<{ username: string; password: string }>): GitRemote {
  async function place(): Promise<GitPlace> {
    const env = Object.fromEntries(sshVariables.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])))
    const config = { 'protocol.ssh.allow': 'always', 'protocol.https.allow': 'always' }
    if (!/^https?:/.test(url)) return { cwd: root, env, config }
    const { username, password } = await login()
    const { origin, protocol } = new URL(url)
    return {
      cwd: root,
      env: { ...env, MERGEPROOF_GIT_LOGIN: `username=${username}\npassword=${password}` },
      config: {
        ...config,
        [`protocol.${protocol.slice(0, -1)}.allow`]: 'always',
        'http.lowSpeedLimit': '1',
        'http.lowSpeedTime': String(stalledSeconds),
        // The user's own helpers are dropped, or they would save the token. It is on no command line, and goes to this host only.
        'credential.helper': '',
        [`credential.${origin}.helper`]: '!answer() { printf "%s\\n" "$MERGEPROOF_GIT_LOGIN"; }; answer',
      },
    }
  }
  const run = async (...args: string[]) => git(await place(), args)
  const fetchCommit = async (commit: string) => void (await run('fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--', url, commit))

  return {
    fetchCommit,
    async defaultBranch() {
      const name = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(await run('ls-remote', '--symref', '--', url, 'HEAD'))?.[1]
      if (!name) throw new UserError('no-commits', `${url} has no default branch.`)
      return name
    },
    async fetchBranch(name) {
      const rows = (await run('ls-remote', '--heads', '--', url, `refs/heads/${name}`)).split('\n').map((row) => row.split('\t'))
      const tip = rows.find(([, ref]) => ref === `refs/heads/${name}`)?.[0]
      if (tip) await fetchCommit(tip)
      return tip
    },
    push: (commit, branch) =>
      run('push', '--quiet', '--no-verify', '--no-follow-tags', '--recurse-submodules=no', '--', url, `${commit}:refs/heads/${branch}`).then(
        () => true,
        (error: Error) => (/\((fetch first|non-fast-forward)\)|cannot lock ref/.test(error.message) ? false : Promise.reject(error)),
      ),
  }
}
