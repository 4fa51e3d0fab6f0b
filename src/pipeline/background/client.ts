import { spawn } from 'node:child_process'
import { readdirSync, rmSync, statSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../core/errors.ts'
import { keyOf } from '../../core/hash.ts'
import { cacheDir, packageRoot } from '../../core/home.ts'
import { existingFolder } from '../../workspace/locate.ts'
import { backgroundStartMs } from '../limits.ts'
import type { VerifyOptions, VerifyResult } from '../verify.ts'
import { dial, receive, type Reply, type Request, send, socketFolder, socketName, socketPrefix } from './socket.ts'

const startPollMs = 15

/** Tells this copy of Mergeproof from another, and from itself before an update. */
function programId(): string {
  const sources = join(packageRoot, 'src')
  const files = readdirSync(sources, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const newest = Math.max(...files.map(({ parentPath, name }) => statSync(join(parentPath, name)).ctimeMs))
  return keyOf(packageRoot, newest, process.execPath, process.env.MERGEPROOF_CHROMIUM)
}

async function start(path: string, checkout: string, program: string): Promise<Socket | undefined> {
  const argv = [...process.execArgv, join(import.meta.dirname, 'main.ts'), path, checkout, program]
  const child = spawn(process.execPath, argv, { cwd: '/', env: environment(), detached: true, stdio: 'ignore' }).on('error', () => {})
  child.unref()
  for (const deadline = Date.now() + backgroundStartMs; Date.now() < deadline; await sleep(startPollMs)) {
    // It also ends if another one was quicker.
    const hasEnded = child.exitCode !== null || child.signalCode !== null
    const socket = await dial(path)
    if (socket || hasEnded) return socket
  }
  return undefined
}

const pathVariables = ['MERGEPROOF_CHROMIUM', 'MERGEPROOF_VM_SOURCES', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE']

/** The process runs in another folder, so relative paths would move. */
function environment(): NodeJS.ProcessEnv {
  const paths = pathVariables.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])] as const] : []))
  return { ...process.env, ...Object.fromEntries(paths), ...(process.env.MERGEPROOF_HOME && { MERGEPROOF_HOME: cacheDir('..') }) }
}

async function ask(socket: Socket, request: Request, { signal, onGate, onProgress }: Partial<VerifyOptions> = {}): Promise<Reply | undefined> {
  const hangUp = () => socket.destroy()
  signal?.addEventListener('abort', hangUp)
  try {
    signal?.throwIfAborted()
    send(socket, request)
    for await (const reply of receive<Reply>(socket)) {
      if (reply.type === 'progress') onProgress?.(reply.text)
      else if (reply.type === 'gate') onGate?.(reply.gate)
      else return reply
    }
    signal?.throwIfAborted()
    return undefined
  } finally {
    signal?.removeEventListener('abort', hangUp)
    hangUp()
  }
}

/**
 * The verdict of this checkout's background process. One is started if there is none, and again if it ends without an answer.
 * Undefined if none is wanted or none can run: the caller then does the work itself.
 */
export async function verifyInBackground({ signal, onGate, onProgress, ...options }: VerifyOptions): Promise<VerifyResult | undefined> {
  const folder = !process.env.MERGEPROOF_COLD && socketFolder()
  if (!folder) return undefined
  const repo = existingFolder(options.repo)
  const [path, program] = [join(folder, socketName(repo)), programId()]
  for (let tries = 0; tries < 2; tries++) {
    const running = await dial(path)
    // A CI job asks for one full proof, and gains nothing from workers that stay.
    if (!running && options.level !== 'quick' && process.env.CI) return undefined
    const socket = running ?? (await start(path, repo, program))
    const reply = socket && (await ask(socket, { type: 'verify', options: { ...options, repo }, env: environment(), program }, { signal, onGate, onProgress }))
    if (reply?.type === 'verdict') return reply.result
    if (reply?.type === 'error') throw reply.code ? new UserError(reply.code, reply.message) : new Error(reply.message)
  }
  onProgress?.('The background process does not answer, so this runs without it.')
  return undefined
}

/** Waits until this checkout's background process has nothing left to do, and gives its id. */
export async function backgroundAtRest(repo: string): Promise<number | undefined> {
  const folder = socketFolder()
  const socket = folder && (await dial(join(folder, socketName(existingFolder(repo)))))
  const reply = socket ? await ask(socket, { type: 'rest' }) : undefined
  return reply?.type === 'pid' ? reply.pid : undefined
}

/** Ends the background processes of this home, or that of one checkout, and counts them. */
export async function stopBackground(repo?: string): Promise<number> {
  const folder = socketFolder()
  const names = folder ? readdirSync(folder).filter((name) => name.startsWith(repo ? socketName(existingFolder(repo)) : socketPrefix())) : []
  let stopped = 0
  for (const path of names.map((name) => join(folder!, name))) {
    const socket = await dial(path)
    // It answers by ending.
    if (socket) await ask(socket, { type: 'stop' }).then(() => stopped++)
    else rmSync(path, { force: true })
  }
  return stopped
}
