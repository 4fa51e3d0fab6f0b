import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from './host.ts'

/** Offsets in a bzImage's header, from the kernel's x86 boot protocol. */
const header = { setupSectors: 0x1f1, magic: 0x202, payloadOffset: 0x248, payloadLength: 0x24c }
const sectorBytes = 512
/** The payload ends with its uncompressed size. */
const trailerBytes = 4
const unpackers: Record<string, string> = { '02214c18': 'lz4', '28b52ffd': 'zstd', fd377a58: 'xz' }

/** Firecracker's releases boot only the ELF file inside an x86 kernel. It is put in `dir`. Other kernels are not packed. */
export async function uncompressedKernel(kernel: string, dir: string): Promise<string> {
  const bytes = readFileSync(kernel)
  if (bytes.toString('latin1', header.magic, header.magic + 4) !== 'HdrS') return kernel
  const start = (bytes[header.setupSectors]! + 1) * sectorBytes + bytes.readUInt32LE(header.payloadOffset)
  const payload = bytes.subarray(start, start + bytes.readUInt32LE(header.payloadLength) - trailerBytes)
  const unpacker = unpackers[payload.toString('hex', 0, 4)]
  if (!unpacker) throw new Error(`${kernel} is packed with none of ${Object.values(unpackers).join(', ')}.`)
  writeFileSync(join(dir, 'payload'), payload)
  await run('sh', ['-c', `${unpacker} -dc <payload >vmlinux && rm payload`], { cwd: dir })
  chmodSync(join(dir, 'vmlinux'), 0o644)
  return join(dir, 'vmlinux')
}
