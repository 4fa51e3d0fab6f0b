import { realpathSync } from 'node:fs'
import { messageOf } from '../../core/errors.ts'
import { applyChanges } from '../agent/files.ts'
import type { Connection } from '../connection.ts'
import { megabyte } from '../limits.ts'
import { checkTreePath } from '../paths.ts'
import type { Done } from '../protocol.ts'
import type { Caps } from '../types.ts'
import { entryBytes } from './limits.ts'

/**
 * A guest shares no folder with the host. So after each command and each write, the files that changed in its writable mounts
 * are copied out. The guest is not believed: it can name only plain paths in those mounts, through no link, up to its disk cap.
 * `folders` holds each writable mount's host folder under the mount's number.
 */
export function withOutputs(connection: Connection, folders: Map<string, string>, { diskMb }: Caps): Connection {
  if (folders.size === 0) return connection
  const roots = new Map([...folders].map(([key, folder]) => [key, realpathSync(folder)]))
  const costs = new Map<string, number>()
  let total = 0

  function apply({ changes = [] }: Done): void {
    for (const change of changes) {
      const [key = '', ...parts] = checkTreePath(change.path).split('/')
      const root = roots.get(key)
      if (!root || parts.length === 0) throw new Error(`The sandbox sent ${JSON.stringify(change.path)}, which is in no writable mount.`)
      // Nothing is refunded, so that a guest which never stops sending runs out.
      const cost = Math.max(entryBytes * parts.length, change.content?.length ?? 0)
      total += Math.max(entryBytes, cost - (costs.get(change.path) ?? 0))
      costs.set(change.path, Math.max(cost, costs.get(change.path) ?? 0))
      if (total > diskMb * megabyte) throw new Error(`The sandbox wrote more than ${diskMb} MB to the host.`)
      applyChanges([{ ...change, path: parts.join('/') }], root)
    }
  }

  async function collect(): Promise<void> {
    for (let more = true; more; ) {
      const reply = await connection.call({ type: 'collect' }).done
      try {
        apply(reply)
      } catch (error) {
        await connection.close(messageOf(error))
        throw error
      }
      more = Boolean(reply.more && reply.changes?.length)
    }
  }

  // One at a time, since a batch that is still waiting would hide a later command's files.
  let collecting = Promise.resolve()
  return {
    ...connection,
    call(request, onOutput) {
      const call = connection.call(request, onOutput)
      if (request.type !== 'spawn' && request.type !== 'write') return call
      return { ...call, done: call.done.then((done) => (collecting = collecting.then(collect)).then(() => done)) }
    },
  }
}
