import { chmodSync, existsSync, globSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { asideOf, cached, remove } from '../../core/cache.ts'
import { keyOf } from '../../core/hash.ts'
import { entryAt } from '../agent/files.ts'
import type { SetUpOptions } from '../types.ts'
import { makeDisk } from './disks.ts'
import { run } from './host.ts'
import { downloadPackages } from './packages.ts'
import { chosenSources, guestPackages } from './settings.ts'

/** Raised whenever an image is built differently. */
const imageVersion = 1

/** In the order of loading. A kernel may have any of them built in. There is no driver for a network card. */
const modules = [
  'virtio_ring virtio virtio_mmio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci virtio_blk virtio_console',
  'vsock vmw_vsock_virtio_transport_common vmw_vsock_virtio_transport',
  'crc32c_generic libcrc32c erofs overlay',
].flatMap((line) => line.split(' '))

/** The links that packages' scripts would make. No script runs, so building takes no privilege. */
const alternatives = { awk: 'mawk', which: 'which.debianutils', cc: 'gcc', 'c++': 'g++' }

export interface Image {
  dir: string
  kernel: string
  /** The disk with `/usr` and `/etc`. */
  system: string
  /** What the first program needs before it can read a disk. */
  bootFiles: string
}

const imageIn = (dir: string): Image => ({ dir, kernel: join(dir, 'kernel'), system: join(dir, 'system'), bootFiles: join(dir, 'boot') })

async function unpack(debs: string[], root: string, signal?: AbortSignal): Promise<void> {
  for (const name of ['bin', 'sbin', 'lib', 'lib64']) {
    mkdirSync(join(root, 'usr', name), { recursive: true })
    symlinkSync(`usr/${name}`, join(root, name))
  }
  const unread = ['doc', 'man', 'info', 'locale'].map((name) => `--exclude=./usr/share/${name}`).join(' ')
  await run('bash', ['-eo', 'pipefail', '-c', `for deb; do dpkg-deb --fsys-tarfile "$deb" | tar -xp --no-same-owner --keep-directory-symlink ${unread}; done`, 'bash', ...debs], { cwd: root, signal })
}

async function build(image: Image, signal?: AbortSignal): Promise<void> {
  const work = join(image.dir, 'work')
  const [system, kernel] = [join(work, 'system'), join(work, 'kernel')]
  const debs = await downloadPackages(join(work, 'apt'), signal)
  await Promise.all([unpack(debs.system, system, signal), unpack([debs.kernel], kernel, signal)])
  for (const [name, program] of Object.entries(alternatives)) {
    if (entryAt(join(system, 'usr/bin', program)) && !entryAt(join(system, 'usr/bin', name))) symlinkSync(program, join(system, 'usr/bin', name))
  }
  renameSync(join(kernel, globSync('boot/vmlinuz-*', { cwd: kernel })[0]!), image.kernel)
  chmodSync(image.kernel, 0o644)
  mkdirSync(image.bootFiles)
  renameSync(join(system, 'usr/bin/busybox'), join(image.bootFiles, 'busybox'))
  for (const path of globSync('usr/lib/modules/**/*.ko*', { cwd: kernel })) {
    const place = modules.indexOf(basename(path).split('.')[0]!)
    if (place >= 0) renameSync(join(kernel, path), join(image.bootFiles, `${String(place).padStart(2, '0')}-${basename(path)}`))
  }
  await makeDisk(system, image.system, 0)
  await remove(work)
}

/** The guest's kernel and system, built from Debian's packages on first use. `rebuild` takes their latest versions. */
export async function provideImage({ rebuild, onProgress, signal }: SetUpOptions = {}): Promise<Image> {
  const sources = [chosenSources(), '/etc/os-release'].map((file) => file && existsSync(file) && readFileSync(file, 'utf8'))
  const key = keyOf(imageVersion, process.arch, guestPackages(), sources)
  let isNew = false
  function fill(dir: string): Promise<void> {
    isNew = true
    onProgress?.("Building the microVM's image from Debian's packages")
    return build(imageIn(dir), signal)
  }
  const dir = await cached('vm-images', key, fill, signal)
  if (rebuild && !isNew) {
    // The working image stays until the new one is whole.
    const [fresh, old] = [asideOf(dir), asideOf(`${dir}.old`)]
    try {
      mkdirSync(fresh)
      await fill(fresh)
      renameSync(dir, old)
      renameSync(fresh, dir)
    } finally {
      await Promise.all([fresh, old].map(remove))
    }
  }
  return imageIn(dir)
}
