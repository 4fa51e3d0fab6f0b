import { once } from 'node:events'
import { chmodSync, chownSync, readFileSync } from 'node:fs'
import { open, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { strangerId } from '../bubblewrap/layout.ts'
import { isRoot } from '../bubblewrap/host.ts'
import { architecture, findProgram, hasKvm, run } from './host.ts'
import { retryMs } from './limits.ts'
import { firstPipe, kernelArguments, startMonitor, type Accelerator, type Driver, type Plan } from './vmm.ts'

const [agentFd, controlFd, stateFd] = [firstPipe, firstPipe + 1, firstPipe + 2]
const stateSocket = 'state.sock'

/** In QEMU's options a comma is written twice. */
const escaped = (path: string) => path.replaceAll(',', ',,')

function hardwareOf({ accelerator, memoryMb, cpus, disks, snapshot }: Plan, share: 'on' | 'off'): string[] {
  const processor = accelerator === 'emulation' ? `-accel tcg -cpu ${architecture.emulatedCpu}` : `-accel ${accelerator} -cpu host`
  return [
    ...`-nodefaults -no-user-config -display none -nic none -no-reboot -serial stdio ${processor} -smp ${cpus} -m ${memoryMb}`.split(' '),
    ...`-machine ${architecture.board},memory-backend=memory`.split(' '),
    '-object', `memory-backend-file,id=memory,size=${memoryMb}M,mem-path=${escaped(join(snapshot, 'memory'))},share=${share}${process.platform === 'linux' ? ',reserve=off' : ''}`,
    ...`-chardev socket,id=control,fd=${controlFd} -mon chardev=control,mode=control`.split(' '),
    ...`-chardev socket,id=agent,fd=${agentFd} -device virtio-serial-pci,max_ports=2 -device virtserialport,chardev=agent,nr=1`.split(' '),
    ...disks.flatMap((disk, index) => [
      '-drive', `if=none,id=disk-${index},format=raw,readonly=on,file.driver=file,file.locking=off,file.filename=${escaped(disk)}`,
      '-device', `virtio-blk-pci,drive=disk-${index},serial=disk-${index},num-queues=1`,
    ]),
  ]
}

let version: Promise<string> | undefined

/** A clone runs untrusted code, so its QEMU can start no program, and is not root once its files are open. */
async function confinement(program: string): Promise<string[]> {
  if (process.platform !== 'linux') return []
  const filter = 'on,obsolete=deny,spawn=deny,resourcecontrol=deny'
  if (!isRoot()) return ['-sandbox', `${filter},elevateprivileges=deny`]
  const major = Number(/version (\d+)/.exec(await (version ??= run(program, ['--version'])))?.[1])
  const user = `${strangerId}:${strangerId}`
  return ['-sandbox', filter, ...(major >= 10 ? ['-run-with', `user=${user}`] : ['-runas', user])]
}

/** QEMU's control protocol: a line of JSON for each command, and one for its answer, with events in between. */
function controlOver(socket: Duplex) {
  const lines = createInterface({ input: socket }).on('error', () => {})
  socket.on('close', () => lines.close())
  const answers = lines[Symbol.asyncIterator]()
  async function ask(execute: string, args = {}): Promise<{ status?: string; 'error-desc'?: string }> {
    socket.write(`${JSON.stringify({ execute, arguments: args })}\n`)
    for (let line; !(line = await answers.next()).done; ) {
      const answer = JSON.parse(line.value) as { return?: object; error?: { desc: string } }
      if (answer.error) throw new Error(`QEMU refused ${execute}: ${answer.error.desc}`)
      if (answer.return) return answer.return
    }
    throw new Error('QEMU has ended.')
  }
  /** Moves the devices' state. The memory is a file of its own, which stays where it is. */
  async function migrate(command: string, uri: string): Promise<void> {
    await ask('migrate-set-capabilities', { capabilities: [{ capability: 'x-ignore-shared', state: true }] })
    await ask(command, { uri })
    for (let progress; (progress = await ask('query-migrate')).status !== 'completed'; await sleep(retryMs)) {
      if (progress.status === 'failed') throw new Error(`QEMU could not move the snapshot: ${progress['error-desc']}`)
    }
  }
  return { ask, migrate }
}

/** A confined QEMU can open no file and start no program, so it sends the devices' state to a socket in its working folder. */
async function save({ ask, migrate }: ReturnType<typeof controlOver>, dir: string): Promise<void> {
  // A socket's path may have only 107 bytes.
  const folder = await open(dir)
  const server = createServer().listen(`/proc/self/fd/${folder.fd}/${stateSocket}`)
  try {
    await once(server, 'listening')
    chmodSync(dir, 0o755)
    if (isRoot()) chownSync(join(dir, stateSocket), strangerId, strangerId)
    await ask('stop')
    const written = once(server, 'connection').then(([socket]) => writeFile(join(dir, 'state'), socket as Socket))
    await Promise.all([written, migrate('migrate', `unix:${stateSocket}`)])
  } finally {
    server.close()
    await folder.close()
  }
}

export const qemu: Driver = {
  name: 'qemu',
  program: architecture.qemu,
  install: `Install QEMU: \`sudo apt-get install --no-install-recommends ${architecture.qemuPackage}\`.`,
  accelerators: (): Accelerator[] => (process.platform === 'darwin' ? ['hvf', 'emulation'] : hasKvm() ? ['kvm', 'emulation'] : ['emulation']),
  notes: () => ["QEMU is not jailed. Code that breaks out of the guest has this machine's network and, unless Mergeproof runs as root, your files."],

  async boot(plan) {
    // An emulated processor does not speculate, and guarding against that makes each system call empty its caches.
    const settings = `${kernelArguments(architecture.console)}${plan.accelerator === 'emulation' ? ' mitigations=off' : ''}`
    const kernel = ['-kernel', plan.image.kernel, '-initrd', plan.initramfs, '-append', settings]
    const { pipes: [agent, control], ...monitor } = startMonitor([findProgram(qemu.program)!, ...hardwareOf(plan, 'on'), ...kernel], { cwd: plan.snapshot })
    const commands = controlOver(control!)
    return { ...monitor, channel: Promise.resolve(agent!), save: () => commands.ask('qmp_capabilities').then(() => save(commands, plan.snapshot)) }
  },

  async restore(plan) {
    const program = findProgram(qemu.program)!
    const { saving, snapshot } = plan
    const saved = readFileSync(join(snapshot, 'state'))
    const { pipes: [agent, control, state], ...monitor } = startMonitor([program, ...hardwareOf(plan, saving ? 'on' : 'off'), ...(await confinement(program)), '-incoming', 'defer'], { cwd: saving ? snapshot : '/' })
    const commands = controlOver(control!)
    const { ask, migrate } = commands
    async function resume(): Promise<Duplex> {
      state!.end(saved)
      await ask('qmp_capabilities')
      await migrate('migrate-incoming', `fd:${stateFd}`)
      await ask('cont')
      // Nothing more is asked, so nothing more that it says is kept.
      if (!saving) control!.destroy()
      return agent!
    }
    return { ...monitor, channel: resume(), save: () => save(commands, snapshot) }
  },
}
