import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'
import { messageOf, UserError } from '../core/errors.ts'

/** How long open requests, such as a followed run, may go on once the server closes. */
const lingerMs = 1000
const requestTimeoutMs = 30_000

/** Port 0 takes any free one. */
export async function listen(app: Hono, { port, host = '127.0.0.1' }: { port: number; host?: string }): Promise<{ url: string; close(): Promise<void> }> {
  const server = createServer({ requestTimeout: requestTimeoutMs }, getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  await once(server.listen({ port, host, backlog: 4096 }), 'listening').catch((error: unknown) => {
    throw new UserError('cannot-listen', `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Choose another with --port.`)
  })
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), lingerMs)
      await once(server.close(), 'close')
      clearTimeout(timer)
    },
  }
}
