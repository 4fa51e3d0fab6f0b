import { chmodSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { cpus as processors, release } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { cached } from '../../core/cache.ts'
import { messageOf } from '../../core/errors.ts'
import { keyOf } from '../../core/hash.ts'
import { type Connection, talk } from '../connection.ts'
import { runtimeFiles } from '../runtime.ts'
import type { SetUpOptions } from '../types.ts'
import { diskOf } from './disks.ts'
import { cachedWithin } from './evict.ts'
import { firstWords, readyWords } from './guest/layout.ts'
import { findProgram, identityOf } from './host.ts'
import { type Image, provideImage } from './image.ts'
import { initramfs } from './initramfs.ts'
import { bootTimeoutMs, cpus, diskSlots, emulatedCpus, emulationSlowdown, slotBytes, trialBootMs } from './limits.ts'
import { checkSettings, chosenSlowdown, memoryMb } from './settings.ts'
import type { Accelerator, Driver, Hardware, Vm } from './vmm.ts'

/** A guest that was stopped once its agent listened, before it had seen anything of any repository. Warm snapshots start from it. */
export interface Snapshot extends Hardware {
  dir: string
  /** The system and the runtime, which the guest has mounted. The slots come after them. */
  disks: string[]
  slowdown: number
  /** As in `Sandbox`. */
  identity: string
}

let runtimeDisks: { guest: string; provide(): Promise<string> }[] | undefined

const slowdownOf = (accelerator: Accelerator) => chosenSlowdown() ?? (accelerator === 'emulation' ? emulationSlowdown : 1)
const emptySlot = (dir: string) => join(dir, 'empty-slot')
const inSlots = (dir: string, disks: string[]) => Array.from({ length: diskSlots }, (_, index) => disks[index] ?? emptySlot(dir))

/** Readable by a jailed monitor, and sparse beyond its content. */
function writeFile(path: string, content: Buffer, size = content.length): string {
  writeFileSync(path, content)
  truncateSync(path, size)
  chmodSync(path, 0o644)
  return path
}

function boot(driver: Driver, hardware: Hardware, image: Image, disks: string[], dir: string) {
  writeFile(emptySlot(dir), Buffer.alloc(0), slotBytes)
  const first = writeFile(join(dir, 'initramfs'), initramfs(image, runtimeDisks!.map(({ guest }) => guest)))
  return driver.boot({ ...hardware, image, initramfs: first, disks: [...disks, ...inSlots(dir, [])], snapshot: dir })
}

/** False if the monitor ends before its console shows these words. */
function says(vm: Vm, words: string): Promise<boolean> {
  let said = ''
  return new Promise((resolve) => {
    vm.child.stderr!.on('data', (text: string) => (said = said.slice(-words.length) + text).includes(words) && resolve(true))
    void vm.ended.then(() => resolve(false))
  })
}

/** Waits for the agent's first reply. A monitor that fails to give one is ended. */
async function greet(vm: Vm, timeoutMs: number, signal?: AbortSignal): Promise<Connection> {
  let late = false
  const timer = setTimeout(() => ((late = true), vm.kill()), timeoutMs)
  signal?.addEventListener('abort', vm.kill)
  if (signal?.aborted) vm.kill()
  try {
    const channel = await vm.channel
    const connection = talk(vm, channel, channel)
    await connection.call({ type: 'ping' }).done
    return connection
  } catch (error) {
    vm.kill()
    const lastWords = await vm.ended
    signal?.throwIfAborted()
    const said = messageOf(error).includes(lastWords) ? lastWords : `${messageOf(error)}\n${lastWords}`
    throw new Error(`The microVM did not start${late ? ` in ${timeoutMs / 1000} s` : ''}: ${said}`, { cause: error })
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', vm.kill)
  }
}

/** An accelerator may open and still not run this kernel, as inside some virtual machines. Only a boot tells. */
async function bootsInTime(vm: Vm): Promise<boolean> {
  vm.channel.catch(() => {})
  const inTime = await Promise.race([says(vm, firstWords), sleep(trialBootMs, false, { ref: false })])
  vm.kill()
  await vm.ended
  return inTime
}

/** The snapshot for this monitor, image, Node and Mergeproof. Whatever it needs is built on first use. */
export async function provideSnapshot(driver: Driver, { onProgress, signal, rebuild }: SetUpOptions = {}): Promise<Snapshot> {
  checkSettings()
  const hardwareWith = (accelerator: Accelerator): Hardware => ({ accelerator, memoryMb: memoryMb(), cpus: accelerator === 'emulation' ? emulatedCpus : cpus })
  runtimeDisks ??= runtimeFiles().map(([host, guest]) => ({ guest, provide: diskOf(host) }))
  const [image, ...runtime] = await Promise.all([provideImage({ onProgress, signal, rebuild }), ...runtimeDisks.map(({ provide }) => provide())])
  const disks = [image.system, ...runtime]
  const candidates = driver.accelerators()
  const host = [driver.name, identityOf(findProgram(driver.program)!), release(), processors()[0]?.model, candidates, identityOf(image.kernel)]

  async function choose(dir: string): Promise<void> {
    const [fastest, otherwise] = candidates as [Accelerator, Accelerator?]
    const works = !otherwise || (await bootsInTime(await boot(driver, hardwareWith(fastest), image, disks, dir)))
    for (const name of ['memory', 'initramfs', 'empty-slot']) rmSync(join(dir, name), { force: true })
    writeFileSync(join(dir, 'accelerator'), works ? fastest : otherwise)
  }
  const accelerator = readFileSync(join(await cached('vm-trials', keyOf(host), choose), 'accelerator'), 'utf8') as Accelerator
  const hardware = hardwareWith(accelerator)
  const slowdown = slowdownOf(accelerator)

  async function take(dir: string): Promise<void> {
    onProgress?.('Booting the microVM, to take its snapshot')
    const vm = await boot(driver, hardware, image, disks, dir)
    // A guest drops what is sent to a port that it has not opened yet.
    const channel = Promise.all([vm.channel, says(vm, readyWords)]).then(([opened]) => opened)
    const connection = await greet({ ...vm, channel }, bootTimeoutMs * slowdown, signal)
    await vm.save().finally(() => connection.close('The snapshot is taken.'))
    for (const name of ['initramfs', 'vmlinux']) rmSync(join(dir, name), { force: true })
  }
  // The guest has read these very disks, so one that was made again needs another snapshot.
  const dir = await cachedWithin('vm-snapshots', keyOf(host, hardware, disks.map(identityOf), runtimeDisks.map(({ guest }) => guest)), take, signal)
  return { ...hardware, dir, disks, slowdown, identity: keyOf(driver.name, identityOf(image.system), hardware, slowdown) }
}

/** A clone with these disks in its slots, once its agent has answered. */
export async function restore(driver: Driver, { dir, disks, slowdown, identity: _identity, ...hardware }: Snapshot, own: string[], saving?: boolean): Promise<Connection & Pick<Vm, 'save'>> {
  const vm = await driver.restore({ ...hardware, snapshot: dir, disks: [...disks, ...inSlots(dir, own)], saving })
  return { ...(await greet(vm, bootTimeoutMs * slowdown)), save: vm.save }
}
