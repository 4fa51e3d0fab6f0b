import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { onTestFinished } from 'vitest'
import { backends, selectSandbox } from '../../src/sandbox/select.ts'
import { scratch, writeFiles } from '../support/repo.ts'

export const promises = (name, guarantee) => backends.find((backend) => backend.name === name).guarantees.includes(guarantee)

const hasDebianSources = process.env.MERGEPROOF_VM_SOURCES || (existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8')))
/** Never in CI, which sets the variable. */
export const skipsQemu = !process.env.MERGEPROOF_TEST_QEMU && Boolean(!hasDebianSources || backends.find(({ name }) => name === 'qemu').missing())

/** A microVM with no browser, Python or compiler. */
export const useSmallGuest = () => void Object.assign(process.env, { MERGEPROOF_VM_PACKAGES: '', MERGEPROOF_VM_MEMORY_MB: '1024' })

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

function processes() {
  const { stdout, pid: own } = spawnSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8', maxBuffer: Infinity })
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)/gm)].map(([, pid, parent, state, args]) => ({ pid, parent, state, args }))
  return rows.filter(({ pid, state }) => pid !== String(own) && !state.startsWith('Z'))
}

/** The ids of the host's processes whose command line holds `marker`. */
export const processesWith = (marker) => processes().filter(({ args }) => args.includes(marker)).map(({ pid }) => pid)
export const childrenOf = (id) => processes().filter(({ parent }) => parent === String(id)).map(({ pid }) => pid)
export const isRunning = (id) => processes().some(({ pid }) => pid === id)
