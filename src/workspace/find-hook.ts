import { existsSync, readFileSync, statSync } from 'node:fs'
import { relative } from 'node:path'
import { shellWord } from '../core/format.ts'
import type { FileTree } from '../core/tree.ts'
import { gitPath } from './git.ts'
import { inDir, readData, readPackage } from './manifest.ts'

export interface Hook {
  /** Where it comes from, for the evidence. */
  name: string
  /** A shell command for the repository's root. */
  command: string
  /** Its stdin. */
  input?: string
}

type Commands = { 'pre-commit'?: string }

function husky(base: FileTree): Hook | undefined {
  const name = base.paths.filter((path) => /^([^/]+\/)?\.husky\/pre-commit$/.test(path)).sort((a, b) => a.length - b.length)[0]
  return name ? { name, command: `sh -e ${shellWord(name)}` } : undefined
}

function simpleGitHooks(base: FileTree): Hook | undefined {
  const name = 'simple-git-hooks'
  const script = base.paths.find((path) => /^\.?simple-git-hooks\.[cm]?js$/.test(path))
  if (script) return { name, command: `command=$(node -e 'import("./${script}").then((hooks) => console.log(hooks.default["pre-commit"] ?? ""))') && sh -c "$command"` }
  const settings = readData<Commands>(base, `.${name}.json`) ?? readData<Commands>(base, `${name}.json`) ?? (readPackage(base, '')?.[name] as Commands | undefined)
  return settings?.['pre-commit'] ? { name, command: settings['pre-commit'] } : undefined
}

function lefthook(base: FileTree): Hook | undefined {
  const name = base.paths.find((path) => /^(\.|\.config\/)?lefthook\.(ya?ml|jsonc?|toml)$/.test(path) && base.read(path)!.includes('pre-commit'))
  return name ? { name, command: 'lefthook run pre-commit' } : undefined
}

/** The file that git itself would run: in `core.hooksPath`, or else in `.git/hooks`. */
async function installedHook(root: string, base: FileTree): Promise<Hook | undefined> {
  const file = `${await gitPath({ cwd: root, keepsHooksPath: true }, 'hooks')}/pre-commit`
  const name = inDir('', relative(root, file))
  if (base.mode(name)) return base.mode(name) === 'file' ? undefined : { name, command: shellWord(`./${name}`) }
  if (!existsSync(file) || !(statSync(file).mode & 0o100)) return undefined
  const copy = '.git/hooks/pre-commit'
  return { name: name.startsWith('..') ? 'pre-commit' : name, command: `mkdir -p .git/hooks && cat > ${copy} && chmod +x ${copy} && ${copy} < /dev/null`, input: readFileSync(file, 'utf8') }
}

/** The base's pre-commit hook. A manager's settings come first: the file that it installs only calls back to them. */
export async function findHook(root: string, base: FileTree): Promise<Hook | undefined> {
  return husky(base) ?? simpleGitHooks(base) ?? lefthook(base) ?? installedHook(root, base)
}
