import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { cacheDir } from '../../core/home.ts'
import { entryAt } from '../agent/files.ts'
import { contentsOf, openBox } from '../box.ts'
import { findBwrap, networkAccess } from '../bubblewrap/host.ts'
import { connect, type Connection } from '../connection.ts'
import { guestPath } from '../runtime.ts'
import type { Backend, Box, BoxSpec } from '../types.ts'
import { build } from './build.ts'
import { newFolder, removeFolder } from './folder.ts'
import { hiddenFolders, isMac, realPaths, systemEnv, systemFiles } from './host.ts'
import { keeperFolder, type Layout, layoutFile } from './layout.ts'
import { takeBack } from './lend.ts'
import { translated } from './translate.ts'

const sandboxExec = '/usr/bin/sandbox-exec'

/** The library's Linux mode cannot lock a link. So nothing counts that a box says once one has been replaced. */
function checkingLinks(connection: Connection, { links }: Layout): Connection {
  function check<Reply>(reply: Reply): Reply {
    const replaced = Object.keys(links).find((link) => !entryAt(link)?.isSymbolicLink() || readlinkSync(link) !== links[link])
    if (replaced) throw new Error(`A command replaced ${replaced}, which is locked.`)
    return reply
  }
  return {
    ...connection,
    call(request, onOutput) {
      const call = connection.call(request, onOutput)
      return { ...call, done: call.done.then(check) }
    },
  }
}

/** The tree is cloned into a folder of the box's own, and one sandbox holds the agent and all its commands. */
async function open(spec: BoxSpec): Promise<Box> {
  const contents = contentsOf(spec)
  const network = spec.network ? networkAccess() : undefined
  const agentCache = cacheDir('runtime', 'agent')
  // Without the cache, a box only starts more slowly.
  if (spec.trusted) await mkdir(agentCache, { recursive: true, mode: 0o700 }).catch(() => {})
  const folder = newFolder()
  const script = (name: string) => folder + guestPath(join(import.meta.dirname, name))
  const layout: Layout = {
    folder,
    agent: [realpathSync(process.execPath), script('agent.ts')],
    network: Boolean(network),
    hidden: hiddenFolders(),
    readable: [...systemFiles(Boolean(network)), ...realPaths([agentCache])],
    writable: spec.trusted ? realPaths([agentCache]) : [],
    locked: [],
    links: {},
    opened: [],
    lent: [],
  }
  const locate = await build(layout, spec, contents, network?.files ?? []).catch(async (error: unknown) => {
    // The first error is the cause.
    for (const loan of layout.lent.toReversed()) await takeBack(loan, folder).catch(() => {})
    removeFolder(folder)
    throw error
  })
  const cwd = keeperFolder(folder)
  mkdirSync(cwd)
  writeFileSync(join(cwd, layoutFile), JSON.stringify(layout))
  // Detached, so that Ctrl-C reaches Mergeproof alone, which then closes its boxes in order.
  const keeper = spawn(process.execPath, [script('keeper.ts')], { cwd, env: { PATH: '/usr/bin:/bin', NODE_COMPILE_CACHE: agentCache }, detached: true })
  const served = { ...contents, changes: [], caps: { ...contents.caps, memoryMb: Infinity } }
  const box = await openBox(translated(checkingLinks(connect(keeper, 'SIGTERM'), layout), folder, locate), served, { ...systemEnv, ...network?.env, ...spec.env })
  async function close(): Promise<void> {
    await box.close()
    const lost = layout.lent.find(({ host }) => !entryAt(host)?.isDirectory())
    if (lost) throw new Error(`The sandbox did not hand ${lost.host} back.`)
  }
  let closing: Promise<void> | undefined
  return { ...box, locate, close: () => (closing ??= close()) }
}

export const seatbelt: Backend = {
  name: 'seatbelt',
  guarantees: [],
  open,
  missing() {
    if (isMac) return existsSync(sandboxExec) ? undefined : `${sandboxExec} was not found.`
    return process.platform === 'linux' && findBwrap() && existsSync('/bin/ps') ? undefined : 'This is not macOS, and bwrap or ps was not found.'
  },
  remedy: () => (isMac ? 'Seatbelt cannot start inside another sandbox. Run Mergeproof from an ordinary terminal.' : 'It is meant for macOS. On Linux it needs procps and a working bubblewrap.'),
}
