import { randomBytes } from 'node:crypto'
import { Hono } from 'hono'
import { isSameSecret } from '../core/hash.ts'
import type { RunControl } from '../service/control.ts'
import { createApp } from './app.ts'
import { dashboard } from './dashboard.ts'
import { listen } from './listen.ts'
import { dashboardPage } from './page.ts'

const newSecret = () => randomBytes(24).toString('base64url')

/**
 * The dashboard on loopback, with a new token, which `url` holds. `entrance` leads there once:
 * it is for a browser's command line, which other users of the machine can read.
 */
export async function serveLocally(control: RunControl, { port, onError }: { port: number; onError(error: unknown): void }) {
  await dashboardPage()
  const [token, code] = [newSecret(), newSecret()]
  let isUsed = false
  const entrance = new Hono().get('/enter/:code', (c) => {
    if (isUsed || !isSameSecret(c.req.param('code'), code)) return c.redirect('/')
    isUsed = true
    return c.redirect(`/#token=${token}`)
  })
  const { url, close } = await listen(createApp({ control, token, guarded: [dashboard(control), entrance], onError }), { port })
  return { url: `${url}/#token=${token}`, entrance: `${url}/enter/${code}`, close }
}
