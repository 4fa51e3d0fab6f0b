import { spawn, type ChildProcess } from 'node:child_process'
import type { Duplex } from 'node:stream'
import { supervise, type Supervised } from '../connection.ts'
import type { Image } from './image.ts'

export type Accelerator = 'kvm' | 'hvf' | 'emulation'

/** A snapshot can be restored only on the hardware that it was taken on. */
export interface Hardware {
  accelerator: Accelerator
  memoryMb: number
  cpus: number
}

export interface Plan extends Hardware {
  /** All are read-only. */
  disks: string[]
  /** The folder of the snapshot that is to be saved or restored. */
  snapshot: string
  /** The guest is no clone: it runs on this snapshot itself, to be saved over it. */
  saving?: boolean
}

export interface Boot extends Plan {
  image: Image
  initramfs: string
}

export interface Vm extends Supervised {
  child: ChildProcess
  /** The way to the agent, once the guest runs. */
  channel: Promise<Duplex>
  /** Stops the guest for good, and writes its snapshot. Only for one that was booted, or is `saving`. */
  save(): Promise<void>
}

/** What differs between one virtual machine monitor and another. */
export interface Driver {
  name: string
  program: string
  install: string
  /** What might work on this machine, fastest first. The last is taken on trust. */
  accelerators(): Accelerator[]
  /** What the user should know of how it runs here. */
  notes(): string[]
  boot(plan: Boot): Promise<Vm>
  /** Starts a copy-on-write clone, unless it is `saving`. */
  restore(plan: Plan): Promise<Vm>
}

export const kernelArguments = (console: string): string => `console=${console} quiet no_timer_check tsc=reliable panic=-1 reboot=k i8042.noaux i8042.nomux i8042.dumbkbd init_on_alloc=0`

/**
 * The watcher waits on a pipe that closes however Mergeproof ends, then removes the folder, if any, and ends the process group.
 * A signal on the parent's death would not do: a monitor loses it when it drops its privileges.
 */
const watched = '(exec <&3 >&- 2>&- 4>&- 5>&- 6>&-; read -r _; [ -z "$0" ] || rm -rf "$0"; kill -9 0) & exec "$@" 3<&- >&2'
export const firstPipe = 4

/** Starts a monitor that cannot outlive this process. Its console goes to its stderr, and it gets three sockets from `firstPipe` on. */
export function startMonitor(argv: string[], { cwd, removing = '' }: { cwd: string; removing?: string }): Supervised & { child: ChildProcess; pipes: Duplex[] } {
  // Detached, so that Ctrl-C reaches Mergeproof alone, which then closes its boxes in order.
  const child = spawn('/bin/sh', ['-c', watched, removing, ...argv], { cwd, env: { PATH: '/usr/bin:/bin' }, detached: true, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe', 'pipe', 'pipe'] })
  const [lifeline, ...pipes] = (child.stdio.slice(3) as Duplex[]).map((pipe) => pipe.on('error', () => {}))
  lifeline!.resume()
  child.on('exit', () => {
    lifeline!.end()
    for (const pipe of pipes) pipe.destroy()
  })
  return { ...supervise(child), child, pipes }
}
