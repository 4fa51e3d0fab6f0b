import { bubblewrap } from '../bubblewrap/sandbox.ts'
import type { Backend, Box, BoxSpec } from '../types.ts'
import { wake, withGuest } from './boxes.ts'
import { findProgram, isSupported } from './host.ts'
import { provideSnapshot, type Snapshot } from './snapshot.ts'
import type { Driver } from './vmm.ts'
import { cloneWarm } from './warm.ts'

const emulationWarning = "QEMU promises no isolation under emulation. Do not rely on it for strangers' code."
const downloadsNote = 'Packages are downloaded in a bubblewrap box, with their scripts off. All repository code runs in the microVM.'

/** A guest has no network. A download runs only a package manager, and gets none of the tree. */
function openOnline(spec: BoxSpec): Promise<Box> {
  if (spec.layers.length > 0 || spec.changes?.length) throw new Error('A box with a network is not a microVM, so it cannot hold a repository.')
  return bubblewrap.open(spec)
}

/** The back end is the same for every monitor. */
export function microvm(driver: Driver): Backend {
  const needs = [
    { program: driver.program, remedy: driver.install },
    { program: 'mkfs.erofs', remedy: 'Install erofs-utils.' },
    ...['apt-get', 'dpkg-deb'].map((program) => ({ program, remedy: "The guest is built from Debian's packages. Install apt and dpkg." })),
    { program: 'bwrap', remedy: 'Install bubblewrap, in which packages are downloaded.' },
  ]
  const lacking = () => needs.filter(({ program }) => !findProgram(program))
  const unfit = process.platform !== 'linux' || !isSupported
  let ready: Snapshot | undefined
  return {
    name: driver.name,
    guarantees: ['own-kernel', ...bubblewrap.guarantees],
    get slowdown() {
      return ready?.slowdown
    },
    get identity() {
      return ready?.identity
    },
    get emulated() {
      return ready?.accelerator === 'emulation'
    },
    open: async (spec) => (spec.network ? openOnline(spec) : withGuest(driver, spec, async (guest) => (await wake(guest)).box)),
    clone: (spec, warming) => withGuest(driver, spec, (guest) => cloneWarm(guest, warming)),
    async setUp(options) {
      ready = await provideSnapshot(driver, options)
    },
    notes() {
      const emulated = `No hardware virtualisation works here, so the microVM is emulated. It is slow, and deadlines are ${ready?.slowdown} times as long.`
      return [...(ready?.accelerator === 'emulation' ? [emulated, emulationWarning] : []), ...driver.notes(), downloadsNote]
    },
    missing() {
      if (unfit) return 'A microVM needs a Linux host, on x86-64 or arm64.'
      if (lacking().length > 0) return `Not on PATH: ${lacking().map(({ program }) => program).join(', ')}.`
      return driver.accelerators().length === 0 ? '/dev/kvm cannot be opened.' : undefined
    },
    remedy() {
      if (unfit) return "The guest runs this machine's Node and its native packages. Run Mergeproof in a Linux virtual machine."
      return [...new Set(lacking().map(({ remedy }) => remedy))].join(' ') || 'docs/microvm.md says what a microVM needs.'
    },
  }
}
