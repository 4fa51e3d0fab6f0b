import type { Connection } from '../connection.ts'
import type { Request } from '../protocol.ts'
import { systemPath } from './host.ts'

export type Locate = (text: string) => string

/**
 * Replaces the start of each path by its entry in `places`, the longest first.
 * A path begins a text or follows a separator, so `http://host/tmp` and `src/repo` stay as they are.
 */
export function createLocator(places: Record<string, string>): Locate {
  // What is in its place already may begin like a guest path, with `/tmp`.
  const all = { ...Object.fromEntries(Object.values(places).map((place) => [place, place])), ...places }
  const choices = Object.keys(all).sort((a, b) => b.length - a.length).map(RegExp.escape).join('|')
  const pattern = new RegExp(String.raw`(?<=^|[\s"'=:,;(<>]|:/{2,3})(?:${choices})(?=$|[/\s"':,;)])`, 'g')
  return (text) => text.replace(pattern, (root) => all[root]!)
}

/** Takes `folder` out of a stream. A chunk's end is held back while it may be the start of one. */
export function createStripper(folder: string): { push(data: Buffer): Buffer; end(): Buffer } {
  let held = ''
  return {
    push(data) {
      const parts = (held + data.toString('latin1')).split(folder)
      const last = parts.pop()!
      let length = Math.min(last.length, folder.length - 1)
      while (!last.endsWith(folder.slice(0, length))) length--
      held = last.slice(last.length - length)
      return Buffer.from(parts.join('') + last.slice(0, last.length - length), 'latin1')
    },
    end: () => Buffer.from(held, 'latin1'),
  }
}

function inward(request: Request, folder: string, locate: Locate): Request {
  if (request.type === 'read') return { ...request, path: locate(request.path) }
  if (request.type !== 'spawn') return request
  const { argv, cwd, env } = request.command
  const variables = Object.entries({ ...env, PATH: [env.PATH, ...systemPath].join(':') }).map(([name, value]) => [name, locate(value)])
  return { ...request, command: { argv: argv.map(locate), cwd: locate(cwd), env: { ...Object.fromEntries(variables), MERGEPROOF_BOX: folder } } }
}

/** Lets the host speak of `/repo` to an agent that has it under `folder`. */
export function translated(connection: Connection, folder: string, locate: Locate): Connection {
  const strip = (text: string) => text.replaceAll(folder, '')
  return {
    ...connection,
    call(request, onOutput) {
      const streams = { stdout: createStripper(folder), stderr: createStripper(folder) }
      const pass = (stream: keyof typeof streams, data: Buffer) => data.length > 0 && onOutput?.(stream, data)
      const call = connection.call(inward(request, folder, locate), (stream, data) => pass(stream, streams[stream].push(data)))
      const done = call.done.then(
        (reply) => {
          for (const stream of ['stdout', 'stderr'] as const) pass(stream, streams[stream].end())
          return reply.content ? { ...reply, content: Buffer.from(strip(reply.content.toString('latin1')), 'latin1') } : reply
        },
        (error: Error) => Promise.reject(new Error(strip(error.message))),
      )
      return { ...call, done }
    },
  }
}
