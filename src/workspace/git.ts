import { execFile, execFileSync } from 'node:child_process'
import { UserError } from '../core/errors.ts'

/** Where git runs, and what it is told beyond the settings that always apply. */
export interface GitPlace {
  cwd: string
  env?: Record<string, string>
  config?: Record<string, string>
  /** Only for asking where the hooks are. */
  keepsHooksPath?: boolean
}

/** A repository's config can name programs for git to run. None of them runs on the host. */
const inertConfig = {
  'core.fsmonitor': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'core.safecrlf': 'false',
  'protocol.allow': 'never',
  'gc.auto': '0',
  'maintenance.auto': 'false',
}

const inertEnv = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_LITERAL_PATHSPECS: '1', GIT_NO_REPLACE_OBJECTS: '1', LC_ALL: 'C' }

/** A git hook that calls Mergeproof passes on variables such as GIT_DIR and GIT_INDEX_FILE, which would redirect every command. */
const isInherited = (name: string) => !name.startsWith('GIT_') || /^GIT_(AUTHOR_|COMMITTER_|CONFIG_|EXEC_PATH|CEILING_)/.test(name)

function invocation({ cwd, env, config, keepsHooksPath }: GitPlace) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => isInherited(name)))
  const first = Number(inherited.GIT_CONFIG_COUNT ?? 0)
  const settings = Object.entries({ ...inertConfig, ...(!keepsHooksPath && { 'core.hooksPath': '/dev/null' }), ...config })
  const pairs = settings.flatMap(([key, value], index) => [[`GIT_CONFIG_KEY_${first + index}`, key], [`GIT_CONFIG_VALUE_${first + index}`, value]])
  const own = { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length), GIT_CONFIG_PARAMETERS: undefined }
  return { cwd, maxBuffer: Infinity, env: { ...inherited, ...inertEnv, ...own, ...env } as NodeJS.ProcessEnv }
}

function failure(args: string[], error: { code?: unknown }, stderr: unknown): UserError {
  if (error.code === 'ENOENT') return new UserError('no-git', 'git was not found. Install it, and put it on PATH.')
  return new UserError('git', `git ${args[0]} failed: ${String(stderr).trim()}`)
}

export function git(place: GitPlace, args: string[], input?: string | Buffer): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, invocation(place), (error, stdout, stderr) => (error ? reject(failure(args, error, stderr)) : resolve(stdout)))
    child.stdin?.on('error', () => {}).end(input)
  })
}

export const gitLine = async (...call: Parameters<typeof git>): Promise<string> => (await git(...call)).replace(/\n$/, '')

/** For a command given `-z`. */
export const gitList = async (...call: Parameters<typeof git>): Promise<string[]> => (await git(...call)).split('\0').slice(0, -1)

/** For a question that git answers by failing. */
export function gitMaybe(place: GitPlace, args: string[]): Promise<string | undefined> {
  return gitLine(place, args).catch((error: UserError) => (error.code === 'git' ? undefined : Promise.reject(error)))
}

/** The contents of these blobs, in order. Synchronous, because `FileTree.read` is. */
export function readBlobs(place: GitPlace, ids: readonly string[]): Buffer[] {
  if (ids.length === 0) return []
  const output = execFileSync('git', ['cat-file', '--batch', '--buffer'], { ...invocation(place), input: `${ids.join('\n')}\n`, stdio: 'pipe' })
  let offset = 0
  return ids.map((id) => {
    const start = output.indexOf('\n', offset) + 1
    const size = Number(output.toString('latin1', offset, start).split(' ')[2])
    if (Number.isNaN(size)) throw new UserError('missing-object', `The object ${id} is missing from ${place.cwd}. Fetch it, then try again.`)
    offset = start + size + 1
    return output.subarray(start, start + size)
  })
}

/** Git has no switch for all filters, so each configured one is emptied by name. */
export async function withoutFilters(place: GitPlace): Promise<GitPlace> {
  const keys = (await gitMaybe(place, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'])) ?? ''
  const drivers = keys.split('\0').filter(Boolean).map((key) => key.slice(0, key.lastIndexOf('.')))
  const emptied = drivers.flatMap((driver) => ['clean', 'smudge', 'process', 'required'].map((key) => [`${driver}.${key}`, '']))
  return { ...place, config: { ...place.config, ...Object.fromEntries(emptied) } }
}

export const gitPath = (place: GitPlace, name: string): Promise<string> => gitLine(place, ['rev-parse', '--path-format=absolute', '--git-path', name])
