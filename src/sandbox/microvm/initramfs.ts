import { constants, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { guestBwrap } from '../bubblewrap/layout.ts'
import { guestNode, guestPath, runtimeLinks } from '../runtime.ts'
import { agentSocket, devices, loneFile, vsockPort } from './guest/layout.ts'
import type { Image } from './image.ts'

const padding = (length: number) => Buffer.alloc(-length & 3)

/** The kernel's "newc" format: thirteen hexadecimal fields, a name and the content, each part padded to four bytes. */
function cpio(files: [name: string, content: Buffer][]): Buffer {
  return Buffer.concat([...files, ['TRAILER!!!', Buffer.alloc(0)] as const].flatMap(([name, content], index) => {
    const fields = [index + 1, constants.S_IFREG | 0o755, 0, 0, 1, 0, content.length, 0, 0, 0, 0, name.length + 1, 0]
    const head = Buffer.from(`070701${fields.map((field) => field.toString(16).padStart(8, '0')).join('')}${name}\0`)
    return [head, padding(head.length), content, padding(content.length)]
  }))
}

const quoted = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`

/** `runtime` is where the disks after the system's belong. */
export function initramfs(image: Image, runtime: string[]): Buffer {
  const guest = join(import.meta.dirname, 'guest')
  const variables = { devices, loneFile, agentSocket, vsockPort, node: join(guestNode, 'bin/node'), agent: guestPath(join(guest, 'main.ts')) }
  const steps = [...runtime.map((path, index) => ['attach', String(index + 1), path]), ...[...runtimeLinks(), ['/usr/bin/bwrap', guestBwrap]].map((link) => ['link', ...link])]
  const settings = [...Object.entries(variables).map(([name, value]) => `${name}=${quoted(String(value))}`), 'add_runtime() {', ...steps.map((words) => words.map(quoted).join(' ')), '}\n']
  return cpio([
    ['init', readFileSync(join(guest, 'init.sh'))],
    ['settings', Buffer.from(settings.join('\n'))],
    ...readdirSync(image.bootFiles).map((name): [string, Buffer] => [name, readFileSync(join(image.bootFiles, name))]),
  ])
}
