import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { complaintLength } from './limits.ts'
import { receive, send, type Done, type Reply, type Request } from './protocol.ts'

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

/** Talks to the agent behind a process's stdin and stdout. The box must end with that process, which `closing` ends. */
export function connect(machine: ChildProcessWithoutNullStreams, closing: NodeJS.Signals = 'SIGKILL'): Connection {
  const calls = new Map<number, PromiseWithResolvers<Done> & { onOutput?: OnOutput }>()
  let lastId = 0
  let complaint = ''
  let ended: string | undefined

  machine.stdin.on('error', () => {})
  machine.on('error', (error) => (complaint = error.message))
  machine.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-complaintLength)))
  const closed = new Promise<void>((resolve) => {
    machine.on('close', (code, signal) => {
      ended ??= `The sandbox ended unexpectedly: ${complaint.trim() || signal || `exit code ${code}`}`
      for (const call of calls.values()) call.reject(new Error(ended))
      calls.clear()
      resolve()
    })
  })

  receive<Reply>(machine.stdout, (id, reply) => {
    const call = calls.get(id)
    if (reply.type === 'done') call?.resolve(reply)
    else if (reply.type === 'failed') call?.reject(new Error(reply.message))
    else return call?.onOutput?.(reply.type, reply.data)
    calls.delete(id)
  })

  return {
    call(request, onOutput) {
      if (ended) return { done: Promise.reject(new Error(ended)), follow() {} }
      const id = ++lastId
      const outcome = Promise.withResolvers<Done>()
      send(machine.stdin, id, request)
      calls.set(id, { ...outcome, onOutput })
      return { done: outcome.promise, follow: (more) => void (calls.has(id) && send(machine.stdin, id, more)) }
    },
    close(reason) {
      ended ??= reason
      machine.kill(closing)
      return closed
    },
  }
}
