import { once } from 'node:events'
import { lstatSync, mkdirSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { keyOf } from '../../core/hash.ts'
import { cacheDir } from '../../core/home.ts'
import type { VerifyOptions, VerifyResult } from '../verify.ts'

/** One for each connection. `rest` is answered once the workers have all started. */
export type Request =
  | { type: 'verify'; options: Omit<VerifyOptions, 'signal' | 'onProgress' | 'onGate'>; env: NodeJS.ProcessEnv; program: string }
  | { type: 'rest' | 'stop' }

export type Reply =
  | { type: 'progress'; text: string }
  | { type: 'gate'; gate: Parameters<NonNullable<VerifyOptions['onGate']>>[0] }
  | { type: 'verdict'; result: VerifyResult }
  /** `code` is a `UserError`'s. */
  | { type: 'error'; code?: string; message: string }
  | { type: 'pid'; pid: number }

/** The limit on macOS. Linux allows four more. */
const maxSocketPathBytes = 103

/**
 * A folder that only this user can enter, or undefined if someone else has taken its name.
 * It is not in the cache, whose path may be too long for a socket.
 */
export function socketFolder(): string | undefined {
  const uid = process.getuid?.()
  const [usual, short] = [process.env.XDG_RUNTIME_DIR || tmpdir(), '/tmp'].map((parent) => join(parent, `mergeproof-workers-${uid}`)) as [string, string]
  const folder = Buffer.byteLength(join(usual, socketName(''))) <= maxSocketPathBytes ? usual : short
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const stat = lstatSync(folder)
    return stat.isDirectory() && stat.uid === uid && (stat.mode & 0o077) === 0 ? folder : undefined
  } catch {
    return undefined
  }
}

/** Sockets of the same home start alike, so that `clean` finds them. */
export const socketPrefix = (): string => keyOf(cacheDir()).slice(0, 8)

export const socketName = (checkout: string): string => `${socketPrefix()}-${keyOf(checkout).slice(0, 12)}`

/** Undefined if nobody listens there. */
export function dial(path: string): Promise<Socket | undefined> {
  const socket = connect(path).on('error', () => {})
  return once(socket, 'connect').then(() => socket, () => undefined)
}

export const send = (socket: Socket, message: Request | Reply): void => void socket.write(`${JSON.stringify(message)}\n`)

/** Ends with the connection, however that ends. */
export async function* receive<Message>(socket: Socket): AsyncGenerator<Message> {
  const lines = createInterface({ input: socket })
  socket.on('close', () => lines.close())
  try {
    for await (const line of lines) yield JSON.parse(line) as Message
  } catch {
    // A reset, or half a line from a process that died.
  }
}
