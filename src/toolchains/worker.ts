import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import type { Box, CommandOptions } from '../sandbox/types.ts'
import { toolTimeoutMs } from './tool-limits.ts'
import { crashOf } from './workbench.ts'

async function serve<Request>(handle: (request: Request) => Promise<unknown>): Promise<never> {
  const { request, replyFile } = (await json(process.stdin)) as { request: Request; replyFile: string }
  // Tools leave servers and watchers open, so the process is ended by hand.
  try {
    writeFileSync(replyFile, JSON.stringify(await handle(request)), { flag: 'wx' })
    process.exit(0)
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exit(1)
  }
}

/**
 * Turns `handle` into a function that runs it inside a box, by starting the module that `meta` names there.
 * The reply goes to a file with a secret name, since repository code shares the worker's stdout.
 *
 * @example export const lint = defineWorker(import.meta, 'ESLint', async (files: string[]) => ...)
 */
export function defineWorker<Request, Reply>(meta: ImportMeta, tool: string, handle: (request: Request) => Promise<Reply>) {
  if (meta.main) void serve(handle)
  return async (box: Box, request: Request, options: CommandOptions = {}): Promise<Reply> => {
    const replyFile = `/tmp/${randomUUID()}.json`
    const result = await box.exec(['node', box.guestPath(meta.filename)], { timeoutMs: toolTimeoutMs, ...options, input: JSON.stringify({ request, replyFile }) })
    const reply = result.code === 0 && (await box.read(replyFile))
    if (!reply) throw crashOf(tool, result)
    return JSON.parse(reply.toString()) as Reply
  }
}
