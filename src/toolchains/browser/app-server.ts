import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { type AddressInfo, connect, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { boxFolder } from '../../sandbox/types.ts'
import { finding, lastWords } from './findings.ts'
import { framesOf } from './frames.ts'
import { maxOutputChars, pollMs, seedTimeoutMs, startTimeoutMs } from './limits.ts'
import { compiledDir, scriptPath, serverLogFile, upstreamsFile } from './places.ts'
import type { ServerEvent } from './preload.ts'
import type { BuiltApp, Finding, Upstream } from './types.ts'

/** A config can then name the app's own origin, for its allowed origins or a callback URL. */
const usualPort = 3000

export interface AppServer {
  origin: string
  /** What the server has logged since the last call. */
  takeEvents(): ServerEvent[]
  /** Why the server is gone, if it is. */
  crash(): Finding | undefined
  stop(): Promise<void>
}

export const stampRoute = '/__mergeproof/stamp'
export const stampHeader = 'x-mergeproof-stamp'

/** Which build of its server code a dev server is running. */
export async function stampOf(origin: string): Promise<string | undefined> {
  const response = await fetch(origin + stampRoute).catch(() => undefined)
  await response?.body?.cancel()
  return response?.headers.get(stampHeader) ?? undefined
}

/** The app's output comes to us through pipes of its own, so it never mixes with the driver's replies. */
function launch(argv: string[], env: NodeJS.ProcessEnv, timeout?: number) {
  const child = spawn(argv[0]!, argv.slice(1), { env, timeout, killSignal: 'SIGKILL', detached: true, stdio: ['ignore', 'pipe', 'pipe'] })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output = `${output}${chunk}`.slice(-20 * maxOutputChars)))
  return { child, exited: once(child, 'exit'), output: () => output }
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null

/** A box without paths of its own may share its loopback too. Two that tried the same port could each take the other's app for their own. */
export async function freePort(): Promise<number> {
  if (!boxFolder && !(await isListening(usualPort))) return usualPort
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1')
  return once(socket, 'connect').then(() => true, () => false).finally(() => socket.destroy())
}

/** Returns the first command that fails. */
export async function runSeed(commands: string[], env: NodeJS.ProcessEnv): Promise<{ command: string; output: string } | undefined> {
  for (const command of commands) {
    const { exited, output } = launch(['sh', '-c', command], env, seedTimeoutMs)
    const [code] = await exited
    if (code !== 0) return { command, output: output() }
  }
  return undefined
}

function followLog(): AppServer['takeEvents'] {
  let taken = 0
  return () => {
    const lines = readFileSync(serverLogFile, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(taken, -1)
    taken += lines.length
    return lines.map((line) => JSON.parse(line) as ServerEvent)
  }
}

/** Starts the built app, or says why it does not start. */
export async function startServer(app: BuiltApp, options: { env: NodeJS.ProcessEnv; upstreams: Upstream[] }): Promise<AppServer | Finding> {
  if (app.origin) return { origin: app.origin, takeEvents: followLog(), crash: () => undefined, stop: async () => {} }
  writeFileSync(upstreamsFile, JSON.stringify(options.upstreams))
  writeFileSync(serverLogFile, '')
  const takeEvents = followLog()
  const port = await freePort()
  const address = { PORT: String(port), NITRO_PORT: String(port), HOST: '127.0.0.1', NITRO_HOST: '127.0.0.1' }
  const preload = app.hasBackend ? ['--import', scriptPath('browser/preload')] : []
  const { child, exited, output } = launch([process.execPath, ...preload, ...app.server], { NODE_ENV: 'production', NODE_COMPILE_CACHE: compiledDir, ...options.env, ...address })
  const failure = (what: string) => finding('server-error', `The server ${what}: ${lastWords(output())}`, framesOf(output(), app))
  async function stop() {
    if (isRunning(child)) process.kill(-child.pid!, 'SIGKILL')
    await exited
  }

  for (const deadline = Date.now() + startTimeoutMs; !(await isListening(port)); await sleep(pollMs)) {
    if (isRunning(child) && Date.now() < deadline) continue
    await stop()
    return failure('does not start')
  }
  return {
    // Browsers send secure cookies to this name, even without TLS.
    origin: `http://localhost:${port}`,
    takeEvents,
    crash: () => (isRunning(child) ? undefined : failure('exited')),
    stop,
  }
}
