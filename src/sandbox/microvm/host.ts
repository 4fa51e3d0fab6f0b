import { execFile } from 'node:child_process'
import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { messageOf } from '../../core/errors.ts'
import { complaintLength, megabyte } from '../limits.ts'

/**
 * A guest has the host's architecture, since it runs the host's Node.
 * QEMU's `microvm` board has no timer to calibrate a clock against, so an emulated boot hangs on a busy host.
 */
const architectures = {
  x64: { debian: 'amd64', qemu: 'qemu-system-x86_64', qemuPackage: 'qemu-system-x86', board: 'q35,sata=off,smbus=off,usb=off,vmport=off,smm=off,i8042=off', emulatedCpu: 'Nehalem', console: 'ttyS0', clockSettime: 227 },
  arm64: { debian: 'arm64', qemu: 'qemu-system-aarch64', qemuPackage: 'qemu-system-arm', board: 'virt,gic-version=max', emulatedCpu: 'cortex-a72', console: 'ttyAMA0', clockSettime: 112 },
}

export const isSupported = process.arch in architectures
export const architecture = process.arch === 'arm64' ? architectures.arm64 : architectures.x64

export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => folder.startsWith('/')).map((folder) => join(folder, name)).find(existsSync)
}

export async function run(program: string, args: string[], options: { cwd?: string; signal?: AbortSignal } = {}): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { ...options, maxBuffer: 16 * megabyte, env: { ...process.env, LC_ALL: 'C' } })).stdout
  } catch (error) {
    options.signal?.throwIfAborted()
    throw new Error(`${program} failed: ${((error as { stderr?: string }).stderr?.trim() || messageOf(error)).slice(-complaintLength)}`, { cause: error })
  }
}

/** Differs once a file has been made again, even from the same inputs. */
export function identityOf(file: string): unknown[] {
  const { ino, size, mtimeMs } = statSync(file)
  return [ino, size, mtimeMs]
}

export function hasKvm(): boolean {
  try {
    accessSync('/dev/kvm', constants.R_OK | constants.W_OK)
    return true
  } catch {
    return false
  }
}
