import { cp, mkdir, mkdtemp, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { cacheDir, packageRoot } from '../core/home.ts'
import { git } from '../workspace/git.ts'

const examples = join(packageRoot, 'examples')
const ignored = ['node_modules', '.nuxt', '.output', '.data', 'coverage', '.env']

export const demoTicket = join(examples, 'tickets/permission-matrix.md')
export const demoRecording = join(examples, 'recordings/permission-matrix')

/** A new repository that holds the example app. It has its own identity, so the demo needs no git set-up. */
export async function copyExample(): Promise<string> {
  await mkdir(cacheDir('demo'), { recursive: true })
  const cwd = await mkdtemp(cacheDir('demo', 'teamspace-'))
  await cp(join(examples, 'teamspace'), cwd, { recursive: true, filter: (path) => !ignored.includes(basename(path)) })
  // npm leaves .gitignore files out of a package.
  await writeFile(join(cwd, '.gitignore'), `${ignored.join('\n')}\n`)
  const settings = { 'user.name': 'Mergeproof demo', 'user.email': 'demo@example.com', 'commit.gpgSign': 'false', 'core.autocrlf': 'false' }
  await git({ cwd }, ['init', '--quiet', '--initial-branch=main'])
  for (const setting of Object.entries(settings)) await git({ cwd }, ['config', ...setting])
  await git({ cwd }, ['add', '--all'])
  await git({ cwd }, ['commit', '--quiet', '--message=Teamspace'])
  return cwd
}
