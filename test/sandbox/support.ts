import { execFileSync } from 'node:child_process'
import { onTestFinished } from 'vitest'
import { backends, selectSandbox } from '../../src/sandbox/select.ts'
import { scratch, writeFiles } from '../support/repo.ts'

export const promises = (name, guarantee) => backends.find((backend) => backend.name === name).guarantees.includes(guarantee)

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
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: Infinity }).split('\n')
  return lines.filter((line) => line.includes(marker)).map((line) => String(Number.parseInt(line)))
}
