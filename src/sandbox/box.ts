import { posix } from 'node:path'
import { PassThrough, Writable } from 'node:stream'
import { messageOf } from '../core/errors.ts'
import type { Connection, OnOutput } from './connection.ts'
import { defaultCaps, defaultTimeoutMs, killTimeoutMs, maxLocks, startTimeoutMs } from './limits.ts'
import { slowdownVariable } from './pace.ts'
import { checkTreePath, isWithin, outermost } from './paths.ts'
import type { Contents, Done, Request } from './protocol.ts'
import { baseEnv, guestPath } from './runtime.ts'
import { guestRoot, type Box, type BoxSpec, type CommandOptions, type Exit } from './types.ts'

/** A spec's paths, checked, and its caps, completed. */
export function contentsOf({ changes = [], locked = [], scratch = [], caps }: BoxSpec): Contents {
  for (const { path } of changes) checkTreePath(path)
  const locks = outermost(locked.map(checkTreePath))
  if (locks.length > maxLocks) throw new Error(`A sandbox can lock ${maxLocks} separate files and folders, not ${locks.length}.`)
  const given = Object.entries(caps ?? {}).filter(([, value]) => value !== undefined)
  return { changes, locked: locks, scratch: scratch.map(checkTreePath), caps: { ...defaultCaps, ...Object.fromEntries(given) } }
}

/** A spec's mounts, each after any that it lies in. */
export function mountsOf({ mounts = [] }: BoxSpec): NonNullable<BoxSpec['mounts']> {
  return mounts.map((mount) => ({ ...mount, guest: posix.resolve('/', mount.guest) })).sort((a, b) => a.guest.length - b.guest.length)
}

/** PATH is extended at the front, so that Node stays reachable. */
function withEnv(base: Record<string, string>, more: Record<string, string> = {}): Record<string, string> {
  const folders = [more.PATH, base.PATH].flatMap((path) => path?.split(':') ?? [])
  return { ...base, ...more, PATH: [...new Set(folders)].join(':') }
}

/** The half of a box that every back end shares: all that happens on the host once an agent is listening. */
export async function openBox(connection: Connection, contents: Contents, env: Record<string, string>): Promise<Box> {
  const { slowdown = 1 } = contents
  const pace: Record<string, string> = slowdown === 1 ? {} : { [slowdownVariable]: String(slowdown) }
  const boxEnv = withEnv(baseEnv, env)
  const locked = new Set(contents.locked)
  const scratch = new Set(contents.scratch)
  const close = () => connection.close('The sandbox is closed.')

  /** The agent enforces the caps. The host does too, since an agent that shares a guest with a command may have fallen to it. */
  const closeAfter = (ms: number, what: string) => setTimeout(() => connection.close(`The sandbox did not ${what} in ${(ms * slowdown) / 1000} s.`), ms * slowdown)

  function ask(request: Request): Promise<Done> {
    const timer = closeAfter(startTimeoutMs, request.type)
    return connection.call(request).done.finally(() => clearTimeout(timer))
  }

  await ask({ type: 'open', contents }).catch(async (error: unknown) => {
    await close()
    throw error
  })

  function start(argv: string[], { cwd = '.', env, timeoutMs, signal, stays }: CommandOptions & { stays?: boolean }, onOutput: OnOutput) {
    signal?.throwIfAborted()
    const command = { argv, cwd: posix.resolve(guestRoot, cwd), env: { ...withEnv(boxEnv, env), ...pace }, stays }
    const room = { stdout: contents.caps.outputBytes, stderr: contents.caps.outputBytes }
    const { done, follow } = connection.call({ type: 'spawn', command }, (stream, data) => {
      if ((room[stream] -= data.length) < 0) void connection.close('The sandbox sent more output than its cap.')
      else if (data.length > 0) onOutput(stream, data)
    })
    const timers: NodeJS.Timeout[] = []
    let over = false
    function end(cap?: 'time'): void {
      if (over) return
      follow({ type: 'kill', cap })
      timers.push(closeAfter(killTimeoutMs, 'end a command'))
    }
    const kill = () => end()
    if (timeoutMs !== undefined) timers.push(setTimeout(end, timeoutMs * slowdown, 'time'))
    signal?.addEventListener('abort', kill)
    const exited = done
      .then(({ exit }): Exit => exit ?? { code: null })
      .finally(() => {
        over = true
        timers.forEach(clearTimeout)
        signal?.removeEventListener('abort', kill)
      })
    return { exited, kill, input: (data: Buffer | null) => follow({ type: 'input', data }) }
  }

  return {
    async exec(argv, options = {}) {
      const began = performance.now()
      const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] }
      const timeoutMs = options.timeoutMs ?? defaultTimeoutMs
      const { exited, input } = start(argv, { ...options, timeoutMs }, (stream, data) => output[stream].push(data))
      if (options.input) input(Buffer.from(options.input))
      input(null)
      const exit = await exited
      options.signal?.throwIfAborted()
      const text = (chunks: Buffer[]) => Buffer.concat(chunks).toString()
      return { ...exit, stdout: text(output.stdout), stderr: text(output.stderr), ms: Math.round(performance.now() - began) }
    },

    spawn(argv, options = {}) {
      const output = { stdout: new PassThrough(), stderr: new PassThrough() }
      const { exited, kill, input } = start(argv, { ...options, stays: true }, (stream, data) => output[stream].write(data))
      const stdin = new Writable({
        write(data: Buffer, _encoding, next) {
          input(data)
          next()
        },
      }).on('finish', () => input(null))
      // Nobody need be waiting for a resident process, so a failure is an exit with its reason on stderr.
      const explain = (error: unknown): Exit => {
        output.stderr.write(`${messageOf(error)}\n`)
        return { code: null }
      }
      const endOutput = () => Object.values(output).forEach((stream) => stream.end())
      return { stdin, ...output, kill, exited: exited.catch(explain).finally(endOutput) }
    },

    async write(changes) {
      const refused = changes.find(({ path }) => isWithin(locked, checkTreePath(path)) && !isWithin(scratch, path))
      if (refused) throw new Error(`${refused.path} is locked in this sandbox.`)
      await ask({ type: 'write', changes })
    },

    read: async (path) => (await ask({ type: 'read', path: posix.resolve(guestRoot, path) })).content,
    slowdown,
    guestPath,
    locate: (text) => text,
    close,
  }
}
