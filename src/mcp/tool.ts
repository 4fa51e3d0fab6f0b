import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server'
import { messageOf, UserError } from '../core/errors.ts'
import { formatDuration } from '../core/format.ts'
import { toJson } from '../deliver/files.ts'

/** Clients give up on a call that stays silent, and one model reply can take minutes. */
const keepAliveMs = 10_000

export interface Call {
  signal: AbortSignal
  say(line: string): void
}

/** Text as it is, or data as one line of JSON. `ok: false` marks the result as an error. */
export type Answer = string | ({ ok: boolean } & Record<string, unknown>)

function toResult(answer: Answer): CallToolResult {
  if (typeof answer === 'string') return { content: [{ type: 'text', text: answer }] }
  const data = JSON.parse(toJson(answer)) as Record<string, unknown>
  return { content: [{ type: 'text', text: JSON.stringify(data) }], structuredContent: data, isError: !answer.ok }
}

/** Gives a tool's work its progress channel and signal, and turns what it returns or throws into a result. */
export async function answering({ mcpReq }: ServerContext, work: (call: Call) => Promise<Answer>): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken
  const started = Date.now()
  let progress = 0
  function say(line: string) {
    if (progressToken === undefined || mcpReq.signal.aborted) return
    // A client that has gone away needs no progress.
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message: line.trim() } }).catch(() => {})
  }
  const timer = setInterval(() => say(`working for ${formatDuration(Date.now() - started)}`), keepAliveMs)
  try {
    return toResult(await work({ signal: mcpReq.signal, say }))
  } catch (error) {
    return toResult({ ok: false, error: { code: error instanceof UserError ? error.code : 'internal', message: messageOf(error) } })
  } finally {
    clearInterval(timer)
  }
}
