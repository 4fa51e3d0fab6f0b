import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../core/errors.ts'
import { readFrames } from '../frames.ts'
import { megabyte, memoryPollMs } from '../limits.ts'
import { send, type Collected, type Command, type Contents, type Done, type Reply, type Request } from '../protocol.ts'
import type { Caps, Exit } from '../types.ts'
import { applyChanges, readFile } from './files.ts'
import { memoryUnder } from './memory.ts'

export interface Launched {
  child: ChildProcessWithoutNullStreams
  exitCode: Promise<number | null>
  /** Ends the command and all its descendants. */
  kill(): void
}

/** What a back end does from the inside. */
export interface Machine {
  /** Builds the tree. Runs before any command, and again in each copy of a machine that was saved. */
  prepare(contents: Contents): void | Promise<void>
  /** Starts a command that cannot reach the agent, and whose descendants all end with it. */
  launch(command: Command, caps: Caps): Launched
  collect?(): Collected
}

interface Running extends Launched {
  command: Command
  /** The request that hears of it. None does while the machine is saved. */
  caller?: PromiseWithResolvers<Exit> & { id: number }
  /** Set once the agent has ended it. */
  verdict?: Exit
}

/** Answers the host until it hangs up. */
export function serve(machine: Machine, input: Readable = process.stdin, output: Writable = process.stdout): void {
  const running = new Set<Running>()
  const reply = (id: number, message: Reply) => send(output, id, message)
  let caps: Caps
  let watch: NodeJS.Timeout | undefined

  function end(command: Running, cap?: Exit['cap']): void {
    if (command.verdict) return
    command.verdict = cap ? { code: null, cap } : { code: null }
    command.kill()
  }

  function enforceMemory(): void {
    const commands = [...running].filter(({ child, verdict }) => child.pid && !verdict)
    if (commands.length === 0) return
    const held = memoryUnder(commands.map(({ child }) => child.pid!))
    if (held.reduce((sum, bytes) => sum + bytes) > caps.memoryMb * megabyte) end(commands[held.indexOf(Math.max(...held))]!, 'memory')
  }

  function start(command: Command): Running {
    const entry: Running = { ...machine.launch(command, caps), command }
    const { child, exitCode } = entry
    running.add(entry)
    child.stdin.on('error', () => {})
    for (const type of ['stdout', 'stderr'] as const) {
      let room = caps.outputBytes
      child[type].on('data', (data: Buffer) => {
        if (room > 0 && entry.caller) reply(entry.caller.id, { type, data: data.subarray(0, room) })
        room -= data.length
        if (room < 0) end(entry, 'output')
      })
    }
    exitCode.finally(() => running.delete(entry)).then((code) => entry.caller?.resolve(entry.verdict ?? { code }), (error) => entry.caller?.reject(error))
    return entry
  }

  function run(id: number, command: Command): Promise<Exit> {
    const entry = running.values().find((other) => !other.caller && isDeepStrictEqual(other.command, command)) ?? start(command)
    entry.caller = { id, ...Promise.withResolvers() }
    return entry.caller.promise
  }

  async function answer(id: number, request: Exclude<Request, { type: 'input' | 'kill' }>): Promise<Omit<Done, 'type'>> {
    if (request.type === 'ping') return {}
    if (request.type === 'collect') return machine.collect!()
    if (request.type === 'spawn') return { exit: await run(id, request.command) }
    if (request.type === 'read') return { content: readFile(request.path) }
    if (request.type === 'write') {
      applyChanges(request.changes)
    } else if (request.type === 'detach') {
      for (const entry of running) entry.caller = undefined
    } else {
      caps = request.contents.caps
      await machine.prepare(request.contents)
      input.on('end', () => process.exit())
      if (Number.isFinite(caps.memoryMb)) watch ??= setInterval(enforceMemory, memoryPollMs * (request.contents.slowdown ?? 1))
    }
    return {}
  }

  readFrames(input, (frame) => {
    const [id, request] = frame as [number, Request]
    const command = running.values().find(({ caller }) => caller?.id === id)
    if (request.type === 'kill') return command && end(command, request.cap)
    if (request.type === 'input') return void (request.data ? command?.child.stdin.write(request.data) : command?.child.stdin.end())
    answer(id, request).then(
      (result) => reply(id, { type: 'done', ...result }),
      (error) => reply(id, { type: 'failed', message: messageOf(error) }),
    )
  })
}
