/** The background process of one checkout: `main.ts SOCKET CHECKOUT PROGRAM`. It keeps a verify session, and so its workers, between commands. */
import { once } from 'node:events'
import { existsSync, rmSync, statSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { createServer, type Socket } from 'node:net'
import { messageOf, UserError } from '../../core/errors.ts'
import { backgroundIdleMs, backgroundPollMs } from '../limits.ts'
import { dial, receive, type Request, send } from './socket.ts'

const [path, checkout, program] = process.argv.slice(2) as [string, string, string]
const idleMs = Number(process.env.MERGEPROOF_IDLE_SECONDS) * 1000 || backgroundIdleMs

enableCompileCache()
const session = (await import('../verify.ts')).createVerifySession({ resident: true })

let queue: Promise<unknown> = Promise.resolve()
let heating: Promise<unknown> = Promise.resolve()
let open = 0
let lastUsed = Date.now()

const socketId = () => statSync(path, { throwIfNoEntry: false })?.ino

async function stop(): Promise<never> {
  if (socketId() === ownId) rmSync(path, { force: true })
  await session.close()
  process.exit(0)
}

async function verify(socket: Socket, { options, env }: Extract<Request, { type: 'verify' }>, signal: AbortSignal): Promise<void> {
  // The caller's variables say how to reach git and the registry, and which values are secret.
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name]
  Object.assign(process.env, env)
  try {
    const result = await session.verify({ ...options, signal, onProgress: (text) => send(socket, { type: 'progress', text }), onGate: (gate) => send(socket, { type: 'gate', gate }) })
    send(socket, { type: 'verdict', result })
    heating = Promise.all([heating, session.heat()]).then(() => {})
  } catch (error) {
    send(socket, { type: 'error', code: error instanceof UserError ? error.code : undefined, message: messageOf(error) })
  }
}

async function answer(socket: Socket): Promise<void> {
  const left = new AbortController()
  open++
  socket.on('error', () => {}).on('close', () => {
    open--
    lastUsed = Date.now()
    left.abort(new Error('The caller has left.'))
  })
  for await (const request of receive<Request>(socket)) {
    if (request.type === 'stop') await stop()
    else if (request.type === 'verify') queue = queue.then(() => (request.program === program ? verify(socket, request, left.signal) : stop()))
    else void queue.then(() => heating).then(() => send(socket, { type: 'pid', pid: process.pid }))
  }
}

if (await dial(path)) process.exit(0)
rmSync(path, { force: true })
await once(createServer(answer).listen(path), 'listening')
const ownId = socketId()
process.on('SIGTERM', stop)
setInterval(() => {
  if (open === 0 && (Date.now() - lastUsed > idleMs || socketId() !== ownId || !existsSync(checkout))) void stop()
}, backgroundPollMs)
