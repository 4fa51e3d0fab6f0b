import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, chownSync, closeSync, linkSync, mkdirSync, openSync, realpathSync, renameSync } from 'node:fs'
import { request, type IncomingMessage } from 'node:http'
import { connect, type Socket } from 'node:net'
import { basename, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { asideOf } from '../../core/cache.ts'
import { cacheDir } from '../../core/home.ts'
import { isRoot } from '../bubblewrap/host.ts'
import { strangerId } from '../bubblewrap/layout.ts'
import { vsockPort } from './guest/layout.ts'
import { findProgram, hasKvm } from './host.ts'
import { uncompressedKernel } from './kernel.ts'
import { retryMs } from './limits.ts'
import { kernelArguments, startMonitor, type Driver, type Plan } from './vmm.ts'

const [apiSocket, vsock] = ['api.sock', 'vsock.sock']
/** The lowest id that a guest may have. */
const guestCid = 3
const snapshotFiles = ['state', 'memory']

const diskName = (index: number) => `disk_${index}`
const usableJailer = () => (isRoot() ? findProgram('jailer') : undefined)

/**
 * Starts Firecracker in a folder of its own, which is its jail if it has one. A snapshot names its files by relative path,
 * so a clone finds its own disks and sockets under the same names.
 */
function start({ disks, snapshot }: Plan, files: Record<string, string>) {
  const [program, jailer] = [realpathSync(findProgram('firecracker')!), usableJailer()]
  const base = asideOf(cacheDir('vm-runs', randomUUID()))
  const id = 'box'
  const dir = join(base, basename(program), id, 'root')
  mkdirSync(base, { recursive: true, mode: 0o700 })
  mkdirSync(dir, { recursive: true })
  for (const [name, file] of [...disks.map((disk, index) => [diskName(index), disk] as const), ...Object.entries(files)]) linkSync(file, join(dir, name))
  const jail = ['--id', id, '--exec-file', program, '--uid', String(strangerId), '--gid', String(strangerId), '--chroot-base-dir', base, '--']
  const { pipes: _unused, ...monitor } = startMonitor([...(jailer ? [jailer, ...jail] : [program]), '--api-sock', apiSocket, '--level', 'Error'], { cwd: dir, removing: base })
  // A socket's path may have only 107 bytes.
  const handle = openSync(dir, 'r')
  let ended = false
  void monitor.ended.then(() => ((ended = true), closeSync(handle)))

  /** Neither socket exists at once, and the guest may not be listening yet. */
  async function reach(name: string, greet = async (_socket: Socket) => true): Promise<Socket> {
    for (; !ended; await sleep(retryMs)) {
      const socket = connect(`/proc/self/fd/${handle}/${name}`).on('error', () => {})
      if (await once(socket, 'connect').then(() => greet(socket), () => false)) return socket
      socket.destroy()
    }
    throw new Error('Firecracker has ended.')
  }

  async function ask(method: 'PUT' | 'PATCH', path: string, body: object): Promise<void> {
    const socket = await reach(apiSocket)
    const sent = request({ method, path, createConnection: () => socket, headers: { 'Content-Type': 'application/json', Accept: 'application/json' } })
    const [response] = (await once(sent.end(JSON.stringify(body)), 'response')) as [IncomingMessage]
    const answer = await text(response).finally(() => socket.destroy())
    if (response.statusCode !== 204) throw new Error(`Firecracker refused ${method} ${path}: ${answer}`)
  }

  // The agent never speaks first, so the greeting comes alone.
  const reachAgent = () => reach(vsock, (socket) => new Promise((resolve) => {
    socket.once('close', () => resolve(false)).once('readable', () => resolve(/^OK \d+\n$/.test(String(socket.read()))))
    socket.write(`CONNECT ${vsockPort}\n`)
  }))

  /** A `Diff` is merged into the memory file that is there, if any. */
  async function save(): Promise<void> {
    await ask('PATCH', '/vm', { state: 'Paused' })
    // Only now, with its guest stopped, may a jailed monitor write them.
    for (const file of snapshotFiles.flatMap((name) => files[name] ?? [])) {
      if (jailer) chownSync(file, strangerId, strangerId)
      chmodSync(file, 0o644)
    }
    await ask('PUT', '/snapshot/create', { snapshot_type: 'Diff', snapshot_path: 'state', mem_file_path: 'memory' })
    for (const name of snapshotFiles) {
      const file = join(snapshot, name)
      // A restored guest has run a repository's code, so the names in its jail may now be links to anything.
      if (!files[name]) renameSync(join(dir, name), file)
      // No jailed clone may write what the next one starts from.
      chownSync(file, process.getuid!(), process.getgid!())
      chmodSync(file, 0o444)
    }
  }

  return { monitor: { ...monitor, save }, ask, reachAgent }
}

export const firecracker: Driver = {
  name: 'firecracker',
  program: 'firecracker',
  install: "Put `firecracker`, and `jailer` if Mergeproof runs as root, on PATH. Both are in Firecracker's releases. It needs /dev/kvm.",
  accelerators: () => (hasKvm() ? ['kvm'] : []),
  notes: () => (usableJailer() ? [] : ['Firecracker runs without its jailer, which takes root and `jailer` on PATH.']),

  async boot(plan) {
    const { monitor, ask, reachAgent } = start(plan, { kernel: await uncompressedKernel(plan.image.kernel, plan.snapshot), initramfs: plan.initramfs })
    async function configure(): Promise<Socket> {
      // With dirty pages tracked, a snapshot holds only the memory that the guest has touched.
      await ask('PUT', '/machine-config', { vcpu_count: plan.cpus, mem_size_mib: plan.memoryMb, track_dirty_pages: true })
      await ask('PUT', '/boot-source', { kernel_image_path: 'kernel', initrd_path: 'initramfs', boot_args: kernelArguments('ttyS0') })
      for (const name of plan.disks.map((_, index) => diskName(index))) {
        await ask('PUT', `/drives/${name}`, { drive_id: name, path_on_host: name, is_root_device: false, is_read_only: true })
      }
      await ask('PUT', '/vsock', { guest_cid: guestCid, uds_path: vsock })
      await ask('PUT', '/actions', { action_type: 'InstanceStart' })
      return reachAgent()
    }
    return { ...monitor, channel: configure() }
  },

  async restore(plan) {
    const { monitor, ask, reachAgent } = start(plan, Object.fromEntries(snapshotFiles.map((name) => [name, join(plan.snapshot, name)])))
    const loaded = ask('PUT', '/snapshot/load', { snapshot_path: 'state', mem_backend: { backend_type: 'File', backend_path: 'memory' }, track_dirty_pages: plan.saving, resume_vm: true })
    return { ...monitor, channel: loaded.then(reachAgent) }
  },
}
