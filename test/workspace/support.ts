import { openBase } from '../../src/pipeline/base.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { outputOf, withBox } from '../../src/workspace/commands.ts'
import { prepareEnvironment } from '../../src/workspace/environment.ts'
import { createRepo, git, writeFiles } from '../support/repo.ts'

/** Objects become JSON files. */
export const asFiles = (files) => Object.fromEntries(Object.entries(files).map(([path, value]) => [path, typeof value === 'string' ? value : JSON.stringify(value, null, 2)]))

export function commit(dir, files = {}) {
  writeFiles(dir, files)
  git(dir, 'add', '-A')
  git(dir, 'commit', '-q', '-m', 'More')
  return git(dir, 'rev-parse', 'HEAD')
}

/** A new repository, installed. `sh` runs a script in a fresh box, and gives what it printed. */
export async function installed(files, dir = createRepo({ files: asFiles(files) })) {
  const base = { ...(await openBase(dir)), sandbox: await selectSandbox() }
  const environment = await prepareEnvironment(base)
  async function sh(script, changes = []) {
    const opening = (await environment.forChanges(changes)).openBox({ changes })
    return outputOf(await withBox(opening, (box) => box.exec(['sh', '-c', script])))
  }
  return { ...base, base: base.snapshot, environment, sh }
}
