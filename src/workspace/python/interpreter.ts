import { execFile } from 'node:child_process'
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { UserError } from '../../core/errors.ts'
import type { BoxSpec } from '../../sandbox/types.ts'

export interface Interpreter {
  /** The same on the host and in a box. */
  path: string
  version: string
  mounts: NonNullable<BoxSpec['mounts']>
}

const oldestMinor = 9
/** Homebrew's, and the one behind the stub that macOS has at /usr/bin/python3. */
const onMac = ['/opt/homebrew/bin', '/Library/Developer/CommandLineTools/Library/Frameworks/Python3.framework/Versions/Current/bin']

const entriesIn = (dir: string) => (existsSync(dir) ? readdirSync(dir).sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(dir, name)) : [])

/** The system's own first, then those on PATH, then uv's and pyenv's. A box is shown the whole prefix, so that must be one of Python's own. */
function candidates(): string[] {
  const managed = [process.env.UV_PYTHON_INSTALL_DIR ?? join(homedir(), '.local/share/uv/python'), join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions')]
  const folders = ['/usr/bin', '/usr/local/bin', ...(process.env.PATH ?? '').split(delimiter), ...managed.flatMap(entriesIn).map((prefix) => join(prefix, 'bin')), ...onMac]
  const programs = folders.filter((dir) => dir.startsWith('/')).flatMap(entriesIn).filter((path) => /\/python3\.\d+$/.test(path) && existsSync(path)).map((path) => realpathSync(path))
  return [...new Set(programs)].filter((path) => {
    const [, prefix = '', name = '', minor] = /^(.*)\/bin\/(python3\.(\d+))$/.exec(path) ?? []
    return Number(minor) >= oldestMinor && existsSync(join(prefix, 'lib', name, 'os.py')) && ![homedir(), join(homedir(), '.local')].includes(prefix)
  })
}

/** The machine's first interpreter within `range`, or the one that `preferred` names, as .python-version does, if it is there. */
export async function findInterpreter(range = '', preferred = ''): Promise<Interpreter> {
  const { satisfies, validRange } = await import('@renovatebot/pep440')
  if (range && !validRange(range)) throw new UserError('bad-manifest', `requires-python is "${range}", which is not a range of versions such as ">=3.11".`)
  const isPreferred = (path: string) => Number(path.endsWith(`python${/3\.\d+/.exec(preferred)?.[0]}`))
  const found: string[] = []
  for (const path of candidates().sort((a, b) => isPreferred(b) - isPreferred(a))) {
    const version = /\d+\.\d+\.\d+/.exec((await promisify(execFile)(path, ['--version']).catch(() => undefined))?.stdout ?? '')?.[0]
    if (!version) continue
    const prefix = dirname(dirname(path))
    if (!range || satisfies(version, range)) return { path, version, mounts: path.startsWith('/usr/') ? [] : [{ host: prefix, guest: prefix }] }
    found.push(version)
  }
  const have = found.length > 0 ? `This machine has ${found.join(', ')}.` : 'This machine has none.'
  throw new UserError('no-python', `The repository needs Python ${range || `3.${oldestMinor} or later`}. ${have} Install one with your system's packages, \`uv python install\` or pyenv.`)
}
