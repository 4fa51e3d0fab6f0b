import { chownSync, closeSync, constants, mkdirSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { applyChanges, entryAt, makeFolder } from '../agent/files.ts'
import { existingLocks } from '../agent/locks.ts'
import { ancestorsOf, outermost } from '../paths.ts'
import type { Contents } from '../protocol.ts'
import { guestHome } from '../runtime.ts'
import { guestRoot } from '../types.ts'
import { guestId, stage, stagedLayer, stagedMount, strangerId, type Layout } from './layout.ts'
import { bind, diskFolder, mountAll, overlay, type Mount } from './mount.ts'
import { becomeStranger, handOver, isReadable, reveal } from './ownership.ts'

const O_PATH = 0o10000000
const O_CLOEXEC = 0o2000000
const readOnly = 'rbind,ro,nosuid,nodev'
const inTree = (path: string) => join(guestRoot, path)

/** Files and sockets that Mergeproof's own parent left open pass through Node and bubblewrap, and would reach every command. */
export function closeInherited(): void {
  for (const fd of readdirSync('/proc/self/fdinfo').map(Number)) {
    const info = `/proc/self/fdinfo/${fd}`
    if (fd <= 2 || !entryAt(info)) continue
    const flags = Number.parseInt(/^flags:\s+(\d+)/m.exec(readFileSync(info, 'latin1'))![1]!, 8)
    if (!(flags & O_CLOEXEC)) closeSync(fd)
  }
}

function writeIdentity(): void {
  mkdirSync('/etc', { recursive: true })
  writeFileSync('/etc/passwd', `box:x:${guestId}:${guestId}::${guestHome}:/bin/sh\n`)
  writeFileSync('/etc/group', `box:x:${guestId}:\n`)
  if (!entryAt('/etc/hosts')) writeFileSync('/etc/hosts', '127.0.0.1 localhost box\n::1 localhost\n')
}

function emptyFolderAt(target: string, { root }: Layout): Mount {
  const folder = diskFolder()
  if (root) chownSync(folder, strangerId, strangerId)
  makeFolder(target)
  return bind(folder, target)
}

/** One at a time, since the way to a target may lead through an earlier mount, and must hold no link. */
function attachMounts({ mounts, root }: Layout): void {
  for (const [index, { guest, writable }] of mounts.entries()) {
    const source = stagedMount(index)
    if (root && writable) handOver(source)
    if (root && !writable) reveal(source)
    makeFolder(statSync(source).isDirectory() ? guest : dirname(guest))
    if (entryAt(guest)?.isSymbolicLink()) throw new Error(`The sandbox cannot mount over ${guest}, which is a link.`)
    if (!entryAt(guest)) writeFileSync(guest, '')
    mountAll([bind(source, guest)])
  }
}

/** A mount point cannot be renamed or removed. So each lock is one, and so is every folder on the way to it. */
function lock(paths: string[]): void {
  const folders = [...new Set(paths.flatMap(ancestorsOf))].map(inTree)
  const { links = [], others = [] } = Object.groupBy(paths.map(inTree), (path) => (entryAt(path)?.isSymbolicLink() ? 'links' : 'others'))
  mountAll([...folders.map((folder) => bind(folder, folder)), ...others.map((path) => bind(path, path, readOnly))])
  // Mounting on a link's name would follow it. Mounting on a handle to the link does not.
  const handles = links.map((link) => openSync(link, O_PATH | constants.O_NOFOLLOW))
  mountAll(handles.map((fd) => `/proc/${process.pid}/fd/${fd}`).map((handle) => bind(handle, handle)))
  handles.forEach((fd) => closeSync(fd))
}

/** Builds the box's file system, then gives up what privilege the host lent for that. */
export function prepare(layout: Layout, { changes, locked, scratch }: Contents): void {
  closeInherited()
  process.umask(0o022)
  // Under memory pressure the kernel should end a box before anything of the user's.
  writeFileSync('/proc/self/oom_score_adj', '1000')
  writeIdentity()
  makeFolder(guestRoot)
  const layers = Array.from({ length: layout.layers }, (_, index) => stagedLayer(index)).reverse()
  const temporary = ['/tmp', '/dev/shm', guestHome].map((path) => emptyFolderAt(path, layout))
  mountAll([overlay([...layers, diskFolder()], guestRoot, layout.root), ...temporary])
  attachMounts(layout)
  applyChanges(changes)
  for (const path of scratch) makeFolder(inTree(path))
  const locks = existingLocks(guestRoot, locked)
  if (layout.root) {
    const dependencies = locks.filter((path) => basename(path) === 'node_modules').map(inTree)
    const readOnlyMounts = layout.mounts.filter(({ writable }) => !writable).map(({ guest }) => guest)
    handOver(guestRoot, [...dependencies.filter((path) => entryAt(path)?.isDirectory() && isReadable(path)), ...readOnlyMounts])
    layout.runtime.forEach(reveal)
  }
  lock(locks)
  mountAll([
    ...outermost(scratch).map((path) => emptyFolderAt(inTree(path), layout)),
    ['tmpfs', stage, 'tmpfs', 'ro,nosuid,nodev'],
    // For root, bubblewrap covers parts of /proc, and the kernel then refuses commands a /proc of their own.
    ...(layout.root ? [['fresh', '/proc', 'proc', 'nosuid,nodev,noexec'] satisfies Mount] : []),
  ])
  if (layout.root) becomeStranger()
  // Those inside other scratch folders have just been covered.
  for (const path of scratch) makeFolder(inTree(path))
}
