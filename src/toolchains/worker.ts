import { randomUUID } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import type { Box, CommandOptions } from '../sandbox/types.ts'
import { reseed } from './reseed.ts'
import { isResident, perBox, type ResidentBox } from './resident.ts'
import { optimiseLess } from './tiering.ts'
import { maxCauseCharacters, toolTimeoutMs } from './tool-limits.ts'
import { crashOf, guestPathOf } from './workbench.ts'

/** What a worker knows of its own life. */
export interface Turn {
  /** False if this request is the worker's only one. */
  stays: boolean
  /** The files that were written since its last request. */
  changed: string[]
  /** True for its first request after it was restored from a snapshot, which may be days old. */
  restored: boolean
  /** Says that this worker could not be trusted with another tree. */
  retire(): void
}

type Handler<Request, Reply> = (request: Request, turn: Turn) => Promise<Reply>

interface Envelope<Request> extends Omit<Turn, 'retire' | 'restored'> {
  request: Request
  replyFile: string
  /** The sender has sent this worker nothing before. If another has, the worker is a copy from a snapshot. */
  first?: boolean
}

interface WorkerOptions<Request> {
  /** It keeps running in a resident box, one for each folder, and must then mind its `Turn`. */
  canStay?: boolean
  /** The parts of a request that are the user's text, whatever they look like. */
  verbatim?: (keyof Request)[]
}

/** Paths become the box's own, but in the `verbatim` parts. */
function encode<Request>(box: Box, envelope: Envelope<Request>, verbatim: (keyof Request)[]): string {
  const located = JSON.parse(box.locate(JSON.stringify(envelope))) as Envelope<Request>
  for (const part of verbatim) located.request[part] = envelope.request[part]
  return JSON.stringify(located)
}

async function serve<Request>(handle: Handler<Request, unknown>): Promise<never> {
  optimiseLess()
  // Tools leave servers and watchers open, so the process is ended by hand.
  try {
    let lastReply: string | undefined
    for await (const line of createInterface({ input: process.stdin })) {
      const { request, replyFile, first, ...turn } = JSON.parse(line) as Envelope<Request>
      const restored = Boolean(lastReply && first)
      if (restored) reseed()
      if (lastReply) rmSync(lastReply, { force: true })
      let retired = false
      const reply = await handle(request, { ...turn, restored, retire: () => (retired = true) })
      writeFileSync((lastReply = replyFile), JSON.stringify({ reply, retired }), { flag: 'wx' })
      process.stdout.write(`\n${replyFile}\n`)
    }
    process.exit(0)
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exit(1)
  }
}

/** Starts a worker that stays. The function that it returns sends a request, and waits until the reply is written. */
function startResident<Request>(box: ResidentBox, tool: string, argv: string[], { cwd, env }: CommandOptions, verbatim: (keyof Request)[]) {
  const child = box.inner.spawn(argv, { cwd, env })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  let stderr = ''
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-10 * maxCauseCharacters)))
  // A worker from a snapshot has seen none of what was written.
  let seen: number | undefined
  return async (request: Request, replyFile: string, timeoutMs = toolTimeoutMs): Promise<void> => {
    const changed = [...new Set(box.written.slice(seen))].map((path) => guestPathOf(path))
    const first = seen === undefined
    seen = box.written.length
    stderr = ''
    let late = false
    const timer = setTimeout(() => ((late = true), child.kill()), timeoutMs * box.slowdown)
    child.stdin.write(`${encode(box, { request, replyFile, stays: true, changed, first }, verbatim)}\n`)
    let line = await lines.next()
    while (!line.done && line.value !== replyFile) line = await lines.next()
    clearTimeout(timer)
    if (!line.done) return
    box.crashed = true
    throw crashOf(tool, { ...(await child.exited), ...(late ? { cap: 'time' } : {}), stdout: '', stderr, ms: 0 })
  }
}

/**
 * Turns `handle` into a function that runs it inside a box, by starting the module that `meta` names there.
 * The reply goes to a file with a secret name, since repository code shares the worker's stdout.
 *
 * @example export const lint = defineWorker(import.meta, 'ESLint', async (files: string[]) => ...)
 */
export function defineWorker<Request, Reply>(meta: ImportMeta, tool: string, handle: Handler<Request, Reply>, { canStay, verbatim = [] }: WorkerOptions<Request> = {}) {
  if (meta.main) void serve(handle)
  const residentsIn = perBox<Map<string | undefined, ReturnType<typeof startResident<Request>>>>()

  return async (box: Box, request: Request, options: CommandOptions = {}): Promise<Reply> => {
    const replyFile = `/tmp/${randomUUID()}.json`
    const argv = ['node', box.guestPath(meta.filename)]
    let result = { code: 0 as number | null, stdout: '', stderr: '', ms: 0 }
    if (canStay && isResident(box)) {
      const residents = residentsIn(box, () => new Map())
      if (!residents.has(options.cwd)) residents.set(options.cwd, startResident(box, tool, argv, options, verbatim))
      await residents.get(options.cwd)!(request, replyFile, options.timeoutMs)
    } else {
      result = await box.exec(argv, { timeoutMs: toolTimeoutMs, ...options, input: encode(box, { request, replyFile, stays: false, changed: [] }, verbatim) })
    }
    const written = result.code === 0 && (await box.read(replyFile))
    if (!written) throw crashOf(tool, result)
    const { reply, retired } = JSON.parse(written.toString()) as { reply: Reply; retired: boolean }
    if (retired && isResident(box)) box.spent = true
    return reply
  }
}
