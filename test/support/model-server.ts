import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

const textOf = (content) => (typeof content === 'string' ? content : content.map((block) => block.text).join(''))

/** OpenAI's Chat Completions format. */
export const chatFormat = {
  read: ({ messages }) => ({ system: textOf(messages[0].content), prompt: textOf(messages.at(-1).content) }),
  write: ({ text, cutOff, usage }) => ({
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason: cutOff ? 'length' : 'stop' }],
    usage: usage && { prompt_tokens: usage.input, completion_tokens: usage.output, prompt_tokens_details: { cached_tokens: usage.cached ?? 0 } },
  }),
  error: (error) => ({ error }),
}

/**
 * A model server on loopback, closed when the current test ends. `url` is for --base-url; `requests` lists what came.
 * `handler({ system, prompt, body, headers, path })` may be async, and returns the reply's text, or
 * `{ text, cutOff?, half?, usage?: { input, output, cached? } }` (`half` drops the connection midway), or
 * `{ status, message?, code?, headers? }`. One that throws answers 400 with its message.
 */
export async function startModelServer(handler, format = chatFormat) {
  const requests = []
  const server = createServer(async (request, response) => {
    let answer
    try {
      const body = await json(request)
      requests.push({ ...format.read(body), body, headers: request.headers, path: request.url })
      answer = await handler(requests.at(-1))
    } catch (error) {
      answer = { status: 400, message: String(error) }
    }
    const { status = 200, message = 'Refused', code, headers, half, ...reply } = typeof answer === 'string' ? { text: answer } : answer
    const payload = JSON.stringify(status === 200 ? format.write(reply) : format.error({ message, code, type: code ?? 'error' }, status))
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    if (half) response.write(payload.slice(0, payload.length / 2), () => response.destroy())
    else response.end(payload)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  onTestFinished(close)
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close }
}
