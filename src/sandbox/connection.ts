import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { z } from 'zod'
import { readFrames } from './frames.ts'
import { complaintLength, replyLimits } from './limits.ts'
import { send, type Done, type Reply, type Request } from './protocol.ts'

export type OnOutput = (stream: 'stdout' | 'stderr', data: Buffer) => void

export interface Call {
  done: Promise<Done>
  /** Sends more about the same request. */
  follow(request: Request): void
}

export interface Connection {
  call(request: Request, onOutput?: OnOutput): Call
  /** Calls in flight, and all later ones, fail with `reason`. */
  close(reason: string): Promise<void>
}

/** The process that a box ends with. */
export interface Supervised {
  /** Gives its last words. */
  ended: Promise<string>
  kill(): void
}

const bytes = z.custom<Buffer>(Buffer.isBuffer)
const replyFrame: z.ZodType<[number, Reply]> = z.tuple([z.int(), z.discriminatedUnion('type', [
  z.object({ type: z.enum(['stdout', 'stderr']), data: bytes }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  z.object({
    type: z.literal('done'),
    exit: z.object({ code: z.int().nullable(), cap: z.enum(['time', 'memory', 'output']).optional() }).optional(),
    content: bytes.optional(),
    changes: z.array(z.object({ path: z.string(), content: bytes.nullable(), mode: z.enum(['file', 'executable', 'symlink']) })).optional(),
    more: z.boolean().optional(),
  }),
])])

export function supervise(machine: ChildProcess, closing: NodeJS.Signals = 'SIGKILL'): Supervised {
  let complaint = ''
  machine.on('error', (error) => (complaint = error.message))
  machine.stderr!.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-complaintLength)))
  return {
    ended: new Promise((resolve) => machine.on('close', (code, signal) => resolve(complaint.trim() || signal || `exit code ${code}`))),
    kill: () => void machine.kill(closing),
  }
}

/** Talks to an agent, and takes nothing on trust: a reply that is not of the protocol's form ends the box. */
export function talk(machine: Supervised, toAgent: Writable, fromAgent: Readable): Connection {
  const calls = new Map<number, PromiseWithResolvers<Done> & { onOutput?: OnOutput }>()
  let lastId = 0
  let ended: string | undefined

  const closed = machine.ended.then((lastWords) => {
    ended ??= `The sandbox ended unexpectedly: ${lastWords}`
    for (const call of calls.values()) call.reject(new Error(ended))
    calls.clear()
  })

  function close(reason: string): Promise<void> {
    ended ??= reason
    machine.kill()
    return closed
  }

  toAgent.on('error', () => {})
  // A system error means that the machine is ending, and it will say why.
  fromAgent.on('error', (error) => void ('syscall' in error || close(`The sandbox broke its protocol: ${error.message}`)))
  readFrames(fromAgent, (frame) => {
    const { data } = replyFrame.safeParse(frame)
    if (!data) throw new Error('a reply has an unknown form')
    const [id, reply] = data
    const call = calls.get(id)
    if (reply.type === 'done') call?.resolve(reply)
    else if (reply.type === 'failed') call?.reject(new Error(reply.message.slice(0, complaintLength)))
    else return call?.onOutput?.(reply.type, reply.data)
    calls.delete(id)
  }, replyLimits)

  return {
    close,
    call(request, onOutput) {
      if (ended) return { done: Promise.reject(new Error(ended)), follow() {} }
      const id = ++lastId
      const outcome = Promise.withResolvers<Done>()
      send(toAgent, id, request)
      calls.set(id, { ...outcome, onOutput })
      return { done: outcome.promise, follow: (more) => void (calls.has(id) && send(toAgent, id, more)) }
    },
  }
}

/** Talks to the agent behind a process's stdin and stdout. The box must end with that process, which `closing` ends. */
export const connect = (machine: ChildProcessWithoutNullStreams, closing?: NodeJS.Signals): Connection => talk(supervise(machine, closing), machine.stdin, machine.stdout)
