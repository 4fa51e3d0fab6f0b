/** Runs in the sandbox, with no more rights than its commands: the host has built the tree, and the locks bind both. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { type Machine, serve } from '../agent/serve.ts'
import { closeInherited } from '../bubblewrap/prepare.ts'

/** How long a child that left its command's process group may hold that command's output open. */
const lingerMs = 1000
/** As a shell reports a program that it cannot find. */
const notFound = 127

const launch: Machine['launch'] = ({ argv: [program = '', ...args], cwd, env }) => {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${cwd} in the sandbox.`)
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, detached: true })
  function kill(): void {
    try {
      process.kill(-child.pid!, 'SIGKILL')
    } catch {
      // The whole group has ended, or never began.
    }
  }
  child.on('exit', () => {
    kill()
    setTimeout(() => setImmediate(() => child.stdio.forEach((stream) => stream?.destroy())), lingerMs)
  })
  const exitCode = once(child, 'close').then(() => child.exitCode, (error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return notFound
    throw new Error(`The sandbox could not start ${program}: ${error.message}`)
  })
  return { child, exitCode, kill }
}

// An agent is killed, so Node would never get to write its cache.
flushCompileCache()
serve({ prepare: () => (process.platform === 'linux' ? closeInherited() : undefined), launch })
