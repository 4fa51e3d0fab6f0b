import type { Readable, Writable } from 'node:stream'
import { deserialize, serialize } from 'node:v8'
import type { Change } from '../core/tree.ts'
import type { Caps, Exit } from './types.ts'

/** What every back end's agent needs before it serves. */
export interface Contents {
  changes: readonly Change[]
  locked: readonly string[]
  scratch: readonly string[]
  caps: Caps
}

export interface Command {
  argv: string[]
  cwd: string
  env: Record<string, string>
}

/** From the host to the agent. `input`, `kill` and all replies carry the id of the request that they belong to. */
export type Request =
  | { type: 'open'; contents: Contents }
  | { type: 'write'; changes: readonly Change[] }
  | { type: 'read'; path: string }
  | { type: 'spawn'; command: Command }
  | { type: 'input'; data: Buffer | null }
  | { type: 'kill'; cap?: Exit['cap'] }

/** Each request that has an id of its own ends with one `done` or `failed`. */
export type Reply = { type: 'stdout' | 'stderr'; data: Buffer } | Done | { type: 'failed'; message: string }

export interface Done {
  type: 'done'
  exit?: Exit
  content?: Buffer
}

const headerBytes = 4

export function send<Message extends Request | Reply>(stream: Writable, id: number, message: Message): void {
  const body = serialize([id, message])
  const header = Buffer.alloc(headerBytes)
  header.writeUInt32BE(body.length)
  stream.write(Buffer.concat([header, body]))
}

export function receive<Message extends Request | Reply>(stream: Readable, handle: (id: number, message: Message) => void): void {
  let bodyBytes: number | undefined
  stream.on('readable', () => {
    for (let bytes: Buffer | null; (bytes = stream.read(bodyBytes ?? headerBytes)); ) {
      // A stream that ends in mid-frame hands over what it has.
      if (bytes.length < (bodyBytes ?? headerBytes)) return
      if (bodyBytes === undefined) {
        bodyBytes = bytes.readUInt32BE()
      } else {
        bodyBytes = undefined
        handle(...(deserialize(bytes) as [number, Message]))
      }
    }
  })
}
