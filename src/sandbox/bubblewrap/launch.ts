import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import type { Duplex } from 'node:stream'
import type { Machine } from '../agent/serve.ts'
import { complaintLength, megabyte } from '../limits.ts'
import { guestBwrap, guestId } from './layout.ts'

/** The network namespace is the box's. All others are the command's own, so it sees neither the agent nor other commands. */
const confinement = [
  '--unshare-all --share-net --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session --clearenv',
  `--uid ${guestId} --gid ${guestId} --dev-bind / / --proc /proc --remount-ro /dev --remount-ro /`,
].flatMap((line) => line.split(' '))

/** bubblewrap reports death by signal N as 128 + N, as a shell does. */
const isSignal = (code: number) => code > 128 && code <= 128 + 31

export const launch: Machine['launch'] = ({ argv, cwd, env }, caps) => {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${cwd} in the sandbox.`)
  const settings = ['--chdir', cwd, ...Object.entries(env).flatMap((variable) => ['--setenv', ...variable])]
  if (settings.some((word) => word.includes('\0'))) throw new Error('A variable for the sandbox holds a NUL character.')
  const limits = ['/usr/bin/prlimit', `--nproc=${caps.processes}`, `--fsize=${caps.diskMb * megabyte}`, '--core=0']
  // Variables go through a pipe: in arguments the host's `ps` would show them, and in the environment they would steer bubblewrap.
  const child = spawn(guestBwrap, [...confinement, '--args', '3', '--json-status-fd', '4', '--', ...limits, '--', ...argv], {
    env: {},
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  }) as ChildProcessWithoutNullStreams
  const [settingsPipe, statusPipe] = child.stdio.slice(3) as [Duplex, Duplex]
  settingsPipe.on('error', () => {}).end(settings.map((word) => `${word}\0`).join('')).resume()
  let complaint = ''
  child.stderr.once('data', (data: Buffer) => (complaint = data.toString('utf8', 0, complaintLength).trim()))

  let status = ''
  const firstPid = Promise.withResolvers<number>()
  statusPipe.setEncoding('utf8').on('data', (more: string) => {
    status += more
    const pid = /"child-pid": (\d+)\D/.exec(status)?.[1]
    if (pid) firstPid.resolve(Number(pid))
  })

  // A namespace ends with its first process. Ending bubblewrap instead would, early on, leave that process behind.
  let killed = false
  function kill(): void {
    killed = true
    // It may have ended by itself in the meantime.
    firstPid.promise.then((pid) => process.kill(pid, 'SIGKILL')).catch(() => {})
  }

  const exitCode = once(child, 'close').then(() => {
    if (killed || child.exitCode === null) return null
    // Without this report, the exit code is bubblewrap's own and says nothing about the command.
    if (!status.includes('"exit-code"')) throw new Error(`The sandbox could not start ${argv[0]}: ${complaint}`)
    return isSignal(child.exitCode) ? null : child.exitCode
  })
  return { child, exitCode, kill }
}
