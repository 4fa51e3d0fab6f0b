/** Runs in the box: starts the built app on a fresh database and plays one hidden test against it. */
import { json } from 'node:stream/consumers'
import { chromium } from 'playwright-core'
import type { Config } from '../../src/core/config.ts'
import { messageOf } from '../../src/core/errors.ts'
import { runSeed, startServer } from '../../src/toolchains/browser/app-server.ts'
import type { BuiltApp } from '../../src/toolchains/browser/types.ts'
import { createKit, type Kit } from './kit.ts'

const { app, config, ...request } = (await json(process.stdin)) as { app: BuiltApp; config: Config; chromium: string; test: string }
const { default: test } = (await import(request.test)) as { default(kit: Kit): Promise<void> }
const browser = await chromium.launch({ executablePath: request.chromium, chromiumSandbox: false, args: ['--disable-gpu', '--no-zygote'] })

try {
  const unseeded = await runSeed(config.seed, process.env)
  if (unseeded) throw new Error(unseeded.output)
  const server = await startServer(app, { env: process.env, upstreams: config.upstreams })
  if (!('origin' in server)) throw new Error(server.message)
  await test(createKit(await browser.newPage({ baseURL: server.origin + app.basePath }), config))
  process.exit(0)
} catch (error) {
  const line = error instanceof Error && /acceptance\.js:\d+/.exec(error.stack ?? '')?.[0]
  console.log([line, messageOf(error)].filter(Boolean).join(': '))
  process.exit(3)
}
