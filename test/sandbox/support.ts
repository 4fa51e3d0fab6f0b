import { readdirSync, readFileSync } from 'node:fs'
import { onTestFinished } from 'vitest'
import { backends, selectSandbox } from '../../src/sandbox/select.ts'
import { scratch, writeFiles } from '../support/repo.ts'

/** Every back end is held to the same tests. One that cannot start here fails them: it is not skipped. */
export const names = backends.map(({ name }) => name)

export function folderOf(files) {
  const dir = scratch()
  writeFiles(dir, files)
  return dir
}

/** A box that is closed when the test ends, with `sh` and `node` to run a line of either. */
export async function openBox(name, spec = {}) {
  const box = await (await selectSandbox(name)).open({ layers: [], ...spec })
  onTestFinished(() => box.close())
  return {
    ...box,
    sh: (script, options = {}) => box.exec(['sh', '-c', script], options),
    node: (script, options = {}) => box.exec(['node', '-e', script], options),
    text: async (path) => (await box.read(path))?.toString(),
  }
}

/** The ids of the host's processes whose command line holds `marker`. */
export function processesWith(marker) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker)
    } catch {
      return false
    }
  })
}
