import { messageOf, UserError } from '../core/errors.ts'
import { bubblewrap } from './bubblewrap/sandbox.ts'
import { firecracker } from './microvm/firecracker.ts'
import { qemu } from './microvm/qemu.ts'
import { microvm } from './microvm/sandbox.ts'
import { seatbelt } from './seatbelt/sandbox.ts'
import type { Backend, Sandbox, SandboxStatus, SetUpOptions } from './types.ts'

export const backends: Backend[] = [bubblewrap, seatbelt, microvm(qemu), microvm(firecracker)]

/** One for each system, so that a broken sandbox never gives way to a weaker one. */
const defaultName = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap'

function backendNamed(name = defaultName): Backend {
  const backend = backends.find((one) => one.name === name)
  if (!backend) throw new UserError('sandbox', `This version has no sandbox "${name}". It has: ${backends.map((one) => one.name).join(', ')}.`)
  return backend
}

const explain = (backend: Backend, problem?: string) => problem && `${problem}\n${backend.remedy(problem)}`

/** Only running a command in a real box shows that the kernel allows all that it takes. */
async function probe(backend: Backend, options: SetUpOptions): Promise<string | undefined> {
  const missing = backend.missing()
  if (missing) return missing
  try {
    await backend.setUp?.(options)
    const box = await backend.open({ layers: [], trusted: true })
    const { code, stderr } = await box.exec(['true']).finally(() => box.close())
    return code === 0 ? undefined : stderr.trim() || 'A command failed in a test box.'
  } catch (error) {
    return messageOf(error) || 'A test box did not open.'
  }
}

const probes = new Map<Backend, Promise<string | undefined>>()

/** A failure is forgotten, since a background process outlives the remedy. */
async function problemOf(backend: Backend, options: SetUpOptions): Promise<string | undefined> {
  if (!probes.has(backend)) probes.set(backend, probe(backend, options))
  const problem = await probes.get(backend)
  if (problem) probes.delete(backend)
  else for (const note of backend.notes?.() ?? []) options.onProgress?.(note)
  options.signal?.throwIfAborted()
  return explain(backend, problem)
}

/** Opens a box only in the named sandbox, or the default one: another's first box may take an image and a boot. */
export async function describeSandboxes(name?: string, options: SetUpOptions = {}): Promise<SandboxStatus[]> {
  const chosen = backendNamed(name)
  const problem = await problemOf(chosen, options)
  return backends.map((one) => ({ name: one.name, guarantees: one.guarantees, chosen: one === chosen, problem: one === chosen ? problem : explain(one, one.missing()) }))
}

/** The named sandbox, or this system's default. No other stands in for it, and nothing ever runs without one. */
export async function selectSandbox(name?: string, options: SetUpOptions = {}): Promise<Sandbox> {
  const backend = backendNamed(name)
  const problem = await problemOf(backend, options)
  if (problem) throw new UserError('sandbox', `Repository code runs only in a sandbox, and ${backend.name} does not work here.\n${problem}`)
  return backend
}
