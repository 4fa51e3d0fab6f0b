import type { Writable } from 'node:stream'
import type { Change } from '../core/tree.ts'
import { writeFrame } from './frames.ts'
import type { Caps, Exit } from './types.ts'

/** What every back end's agent needs before it serves. */
export interface Contents {
  changes: readonly Change[]
  locked: readonly string[]
  scratch: readonly string[]
  caps: Caps
  /** As in `Sandbox`. */
  slowdown?: number
}

export interface Command {
  argv: string[]
  cwd: string
  env: Record<string, string>
  /** It is meant to stay running. A restored agent that has the same one already hands that over. */
  stays?: boolean
}

/** From the host to the agent. `input`, `kill` and all replies carry the id of the request that they belong to. */
export type Request =
  | { type: 'ping' }
  | { type: 'collect' }
  /** The host is about to save the machine. Commands run on unheard, and the next request is another host's `ping` or `open`. */
  | { type: 'detach' }
  | { type: 'open'; contents: Contents }
  | { type: 'write'; changes: readonly Change[] }
  | { type: 'read'; path: string }
  | { type: 'spawn'; command: Command }
  | { type: 'input'; data: Buffer | null }
  | { type: 'kill'; cap?: Exit['cap'] }

/** Each request that has an id of its own ends with one `done` or `failed`. */
export type Reply = { type: 'stdout' | 'stderr'; data: Buffer } | Done | { type: 'failed'; message: string }

/** The next batch of what commands wrote to mounts that the host does not share. */
export interface Collected {
  changes: Change[]
  more: boolean
}

export interface Done extends Partial<Collected> {
  type: 'done'
  exit?: Exit
  content?: Buffer
}

export function send<Message extends Request | Reply>(stream: Writable, id: number, message: Message): void {
  writeFrame(stream, [id, message])
}
