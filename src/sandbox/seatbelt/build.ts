import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { Change } from '../../core/tree.ts'
import { applyChanges, entryAt, isDirect, makeFolder } from '../agent/files.ts'
import { existingLocks } from '../agent/locks.ts'
import { mountsOf } from '../box.ts'
import { ancestorsOf, isWithin } from '../paths.ts'
import type { Contents } from '../protocol.ts'
import { guestHome, runtimeFiles, runtimeLinks } from '../runtime.ts'
import { type BoxSpec, guestRoot } from '../types.ts'
import { cloneInto, copy, retargetLinks } from './clone.ts'
import { realPaths } from './host.ts'
import type { Layout } from './layout.ts'
import { lend } from './lend.ts'
import { createLocator, type Locate } from './translate.ts'

type Mount = NonNullable<BoxSpec['mounts']>[number]

/** A runtime file is linked, not copied. Node would follow the link and then strip no types under `node_modules`, so ours are copied from there. */
async function addRuntime(folder: string, files: [string, string][]): Promise<void> {
  for (const [host, guest] of files) {
    makeFolder(dirname(folder + guest))
    if (guest.includes('/modules/') && !guest.endsWith('/node_modules')) await copy([host], folder + guest)
    else symlinkSync(host, folder + guest)
  }
  for (const [target, link] of runtimeLinks()) {
    makeFolder(dirname(folder + link))
    symlinkSync(target.startsWith('/') ? folder + target : target, folder + link)
  }
}

/** A download cache, or a program that must keep its path, is used where it lies. */
const staysOutside = ({ host, guest, writable, shared }: Mount) => shared || (host === guest && !writable)

async function attach(mount: Mount, layout: Layout, locate: Locate): Promise<void> {
  const { host, guest, writable } = mount
  if (staysOutside(mount)) return void layout[writable ? 'writable' : 'readable'].push(realpathSync(host))
  const place = layout.folder + guest
  const isFolder = statSync(host).isDirectory()
  makeFolder(dirname(place))
  if (entryAt(place)?.isSymbolicLink()) throw new Error(`The sandbox cannot mount over ${guest}, which is a link.`)
  rmSync(place, { recursive: true, force: true })
  if (writable) {
    await lend({ host, place })
    layout.lent.push({ host, place })
    layout.writable.push(place)
  } else {
    if (isFolder) mkdirSync(place)
    await (isFolder ? cloneInto(host, place, layout.folder) : copy([host], place))
    await retargetLinks(place, locate)
    layout[layout.writable.some((open) => place.startsWith(`${open}/`)) ? 'locked' : 'readable'].push(place)
  }
}

/** macOS takes `Test/a.ts` for `test/a.ts`, so a change could overwrite a file that the rules never saw it touch. */
function assertSpelledAsOnDisk(root: string, changes: readonly Change[]): void {
  for (const { path } of changes.filter(({ content }) => content)) {
    const file = join(root, path)
    const real = entryAt(file)?.isFile() ? realpathSync.native(file) : file
    if (real.normalize() !== file.normalize()) throw new Error(`This file system takes ${path} and ${real.slice(root.length + 1)} for one file. Rename one of them.`)
  }
}

/** Locks `path`, or, if scratch folders lie inside it, everything else that it holds. */
function lock(path: string, root: string, scratch: ReadonlySet<string>, layout: Layout): void {
  if (isWithin(scratch, path)) return
  if (entryAt(join(root, path))!.isSymbolicLink()) return void (layout.links[join(root, path)] = readlinkSync(join(root, path)))
  if (![...scratch].some((inner) => ancestorsOf(inner).includes(path))) return void layout.locked.push(join(root, path))
  layout.opened.push(join(root, path))
  for (const name of readdirSync(join(root, path))) lock(`${path}/${name}`, root, scratch, layout)
}

/** Fills a box's folder and completes `layout`. Nothing runs there yet, so nothing can move under our hands. */
export async function build(layout: Layout, spec: BoxSpec, { changes, locked, scratch }: Contents, more: [string, string][]): Promise<Locate> {
  const { folder } = layout
  const root = folder + guestRoot
  const files = [...runtimeFiles(), ...more]
  const mounts = mountsOf(spec).map((mount) => ({ ...mount, host: resolve(mount.host) }))
  const own = [guestRoot, '/tmp', guestHome]
  const runtime = [...new Set(files.map(([, guest]) => guest.split('/', 3).join('/')))]
  const locate = createLocator(Object.fromEntries([
    ...[...own, ...runtime].map((guest) => [guest, folder + guest]),
    ...mounts.map((mount) => [mount.guest, staysOutside(mount) ? mount.host : folder + mount.guest]),
  ]))

  for (const path of own) makeFolder(folder + path)
  layout.writable.push(...own.map((path) => folder + path))
  layout.readable.push(...runtime.map((guest) => folder + guest), ...realPaths(files.map(([host]) => host)))
  await addRuntime(folder, files)
  for (const layer of spec.layers.toReversed()) {
    if (!existsSync(layer)) throw new Error(`The sandbox has no layer at ${layer}.`)
    await cloneInto(resolve(layer), root, folder, spec.sources)
  }
  for (const mount of mounts) await attach(mount, layout, locate)
  applyChanges(changes, root)
  assertSpelledAsOnDisk(root, changes)
  for (const place of scratch.toSorted().map((path) => join(root, path))) {
    if (isDirect(place) && entryAt(place)?.isDirectory()) rmSync(place, { recursive: true })
    makeFolder(place)
  }
  for (const path of existingLocks(root, locked)) lock(path, root, new Set(scratch), layout)
  return locate
}
