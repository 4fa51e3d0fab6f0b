import type { MiddlewareHandler } from 'hono'
import { refuse } from './guard.ts'

/** Many senders read the answer only once they have sent everything. For this long, the excess is taken and thrown away. */
const discardMs = 1000

/** Answers 413 to a body over `maxSize` bytes, and never holds more than that. */
export function limitBody(maxSize: number): MiddlewareHandler {
  return async (c, next) => {
    const declared = c.req.header('transfer-encoding') ? undefined : c.req.header('content-length')
    const body = Number(declared) <= maxSize ? null : c.req.raw.body
    if (!body) return next()
    if (declared === undefined) {
      const chunks: Uint8Array[] = []
      let size = 0
      for await (const chunk of body.values({ preventCancel: true })) {
        if ((size += chunk.length) > maxSize) break
        chunks.push(chunk)
      }
      if (size <= maxSize) {
        const { url, method, headers } = c.req.raw
        c.req.raw = new Request(url, { method, headers, body: Buffer.concat(chunks) })
        return next()
      }
    }
    const discarded = body.pipeTo(new WritableStream(), { signal: AbortSignal.timeout(discardMs), preventCancel: true })
    await discarded.catch(() => c.header('connection', 'close'))
    return refuse(c, 413, 'too-large', `The body is over the limit of ${maxSize / 1e6} MB.`)
  }
}
