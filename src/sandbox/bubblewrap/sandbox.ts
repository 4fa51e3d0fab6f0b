import { spawn } from 'node:child_process'
import { mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { cacheDir } from '../../core/home.ts'
import { contentsOf, mountsOf, openBox } from '../box.ts'
import { connect } from '../connection.ts'
import { megabyte } from '../limits.ts'
import { ancestorsOf } from '../paths.ts'
import { guestNode, guestPath, runtimeFiles, runtimeLinks, startSnapshot } from '../runtime.ts'
import type { Backend, Box, BoxSpec } from '../types.ts'
import { findBwrap, isRoot, networkAccess, systemArguments } from './host.ts'
import { compiled, disk, guestBwrap, stagedLayer, stagedMount, stagedSnapshot, type Layout } from './layout.ts'

const install = 'Install bubblewrap 0.8 or newer: `sudo apt-get install bubblewrap` on Debian and Ubuntu, `sudo dnf install bubblewrap` on Fedora.'

/** Left to itself, bubblewrap makes the folders above a mount private to whoever starts it. */
const foldersAbove = (paths: string[]) => [...new Set(paths.flatMap((path) => ancestorsOf(path).slice(1)))].flatMap((folder) => ['--dir', folder])

/** An outer bubblewrap holds the agent and the file system. The agent starts each command in an inner one. */
async function open(spec: BoxSpec): Promise<Box> {
  const bwrap = findBwrap()
  if (!bwrap) throw new Error('bwrap was not found.')
  const contents = contentsOf(spec)
  const network = spec.network ? networkAccess() : undefined
  const files = [...runtimeFiles(), [bwrap, guestBwrap] as const, ...(network?.files ?? [])]
  const mounts = mountsOf(spec)
  const layout: Layout = {
    layers: spec.layers.length,
    mounts: mounts.map(({ guest, writable }) => ({ guest, writable })),
    runtime: files.map(([, guest]) => guest),
    root: isRoot(),
  }
  const agentCache = cacheDir('runtime', 'agent')
  // Without the cache, a box only starts more slowly.
  if (spec.trusted) await mkdir(agentCache, { recursive: true, mode: 0o700 }).catch(() => {})
  const snapshot = startSnapshot()
  const args = [
    ...(layout.root ? [] : ['--unshare-user', '--uid', '0', '--gid', '0']),
    ...(network ? [] : ['--unshare-net']),
    ...'--unshare-pid --unshare-ipc --unshare-uts --hostname box --cap-add ALL --die-with-parent --new-session'.split(' '),
    ...'--proc /proc --dev /dev --chdir / --setenv PATH /usr/bin:/bin:/usr/sbin:/sbin'.split(' '),
    ...foldersAbove([...layout.runtime, '/etc/ssl/certs', '/etc/pki/tls/certs']),
    ...systemArguments(),
    ...(network?.args ?? []),
    ...files.flatMap((file) => ['--ro-bind', ...file]),
    ...runtimeLinks().flatMap((link) => ['--symlink', ...link]),
    spec.trusted ? '--bind-try' : '--ro-bind-try', agentCache, compiled, '--setenv', 'NODE_COMPILE_CACHE', compiled,
    ...(snapshot ? ['--ro-bind', snapshot, stagedSnapshot] : []),
    '--size', String(contents.caps.diskMb * megabyte), '--tmpfs', disk,
    ...spec.layers.flatMap((layer, index) => ['--ro-bind', resolve(layer), stagedLayer(index)]),
    ...mounts.flatMap(({ host, writable }, index) => [writable ? '--bind' : '--ro-bind', resolve(host), stagedMount(index)]),
  ]
  const node = [join(guestNode, 'bin/node'), ...(snapshot ? ['--snapshot-blob', stagedSnapshot] : [])]
  const agent = [...node, guestPath(join(import.meta.dirname, 'main.ts')), JSON.stringify(layout)]
  // Detached, so that Ctrl-C reaches Mergeproof alone, which then closes its boxes in order.
  const machine = spawn(bwrap, [...args, '--', ...agent], { env: {}, detached: true })
  return openBox(connect(machine), contents, { ...network?.env, ...spec.env })
}

export const bubblewrap: Backend = {
  name: 'bubblewrap',
  guarantees: ['own-files', 'own-loopback', 'own-processes', 'resource-caps'],
  open,
  missing: () => (process.platform === 'linux' && findBwrap() ? undefined : 'bwrap was not found.'),
  remedy(problem) {
    if (process.platform !== 'linux') return 'bubblewrap needs Linux.'
    if (!findBwrap() || problem.includes('Unknown option')) return install
    return 'It needs user namespaces and overlayfs (Linux 5.14 or newer). docs/sandbox.md shows how to allow them on Ubuntu and in containers.'
  },
}
