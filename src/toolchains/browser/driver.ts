/** Runs in the box: starts the built app, drives Chromium against it, and answers client.ts's calls, one JSON line each. */
import { mkdirSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { type BrowserContext, chromium } from 'playwright-core'
import { messageOf } from '../../core/errors.ts'
import { useHeadStart } from '../head-start.ts'
import { runSeed, stampOf, startServer } from './app-server.ts'
import { canariesIn } from './canaries.ts'
import { chromiumSwitches } from './chromium.ts'
import { finding, lastWords } from './findings.ts'
import { framesOf } from './frames.ts'
import { scanBundle } from './leaks.ts'
import { keptSessionMs } from './limits.ts'
import { workDir } from './places.ts'
import { play } from './play.ts'
import { saveFiles } from './saved-files.ts'
import { logIn, openContext, resetCookies, type Site } from './site.ts'
import { openTab, type Tab } from './tab.ts'
import type { Driver, Finding, Upstream } from './types.ts'
import { probe, visit } from './visit.ts'

const appEnv = { ...process.env }
// The browser's files must survive when the app's are put back.
Object.assign(process.env, { TMPDIR: workDir, HOME: workDir, MAC_CHROMIUM_TMPDIR: workDir, CFFIXED_USER_HOME: workDir })
mkdirSync(workDir, { recursive: true })

let setting: Omit<Site, 'server' | 'browser'>
// Chromium's own sandbox needs user namespaces, which the box forbids.
const browser = chromium.launch({ executablePath: process.argv[2], chromiumSandbox: false, args: chromiumSwitches })
browser.catch(() => {})
let restoreFiles: () => void
/** For each set of variables, what puts back the files as the seed commands left them. */
const seeded = new Map<string, () => void>()
let site: Site | undefined
const contexts = new Map<string | null, BrowserContext>()
const loggedIn = new Set<string | null>()
/** Logins outlast a pass, for a while, if a dev server's own code stays the same. */
let sessions: { stamp?: string; since: number } | undefined
/** A tab that stays open has compiled a dev server's modules already. */
const keptTabs = new Map<BrowserContext, Tab>()

/** What is left of the last visit. The next call that needs the browser waits for it. */
let tidying: Promise<void> | undefined

async function stop(): Promise<void> {
  await Promise.all([site?.server.stop(), ...[...contexts.values()].map((context) => context.close())])
  contexts.clear()
  site = undefined
}

async function seed(env: Record<string, string>): Promise<Finding | undefined> {
  const key = JSON.stringify(env)
  if (seeded.has(key)) return void seeded.get(key)!()
  restoreFiles()
  const failed = await runSeed(setting.config.seed, { ...appEnv, ...env })
  if (failed) return finding('seed', `The seed command \`${failed.command}\` fails: ${lastWords(failed.output)}`, framesOf(failed.output, setting.app))
  seeded.set(key, setting.config.seed.length > 0 ? saveFiles() : restoreFiles)
  return undefined
}

async function start(env: Record<string, string> = {}, stubs: Upstream[] = setting.upstreams): Promise<Site | Finding> {
  const stamp = setting.app.origin && (await stampOf(setting.app.origin))
  if (!stamp || stamp !== sessions?.stamp || Date.now() - sessions.since > keptSessionMs) {
    loggedIn.clear()
    sessions = { stamp, since: Date.now() }
  }
  if (site?.app.origin) return site
  await stop()
  const server = (!setting.app.origin && (await seed(env))) || (await startServer(setting.app, { env: { ...appEnv, ...env }, upstreams: stubs }))
  return 'origin' in server ? (site = { ...setting, upstreams: stubs, server, browser: await browser }) : server
}

/** The running app, started again if the last page brought it down, and this user's session in it. */
async function enter(user: string | null): Promise<{ site: Site; context: BrowserContext; refusal?: Finding }> {
  const running = site && !site.server.crash() ? site : await start()
  if (!('server' in running)) throw new Error(running.message)
  const known = contexts.get(user)
  if (known && loggedIn.has(user)) return { site: running, context: known }
  if (known) await resetCookies(running, known)
  const context = known ?? (await openContext(running))
  contexts.set(user, context)
  loggedIn.add(user)
  const refusal = user === null ? undefined : await logIn(running, context, user)
  if (refusal) sessions = undefined
  return { site: running, context, refusal }
}

async function leave(tab: Tab, context: BrowserContext, keep: boolean): Promise<void> {
  keptTabs.delete(context)
  if (!keep) return tab.page.close()
  await tab.page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()))
  await tab.page.goto('about:blank')
  keptTabs.set(context, tab)
}

const driver: Driver = {
  async open({ app, config, upstreams }) {
    setting = { app: { ...app, canaries: { ...app.canaries, ...canariesIn(config.env) } }, config, upstreams, router: { hash: false } }
    if (!app.origin) restoreFiles = saveFiles()
    await browser
  },
  async start() {
    const started = await start()
    return 'server' in started ? undefined : started
  },
  logIn: async (user) => (await enter(user)).refusal,
  async visit({ url, user, screenshot }) {
    const { site, context } = await enter(user)
    const cookies = await context.cookies()
    const tab = keptTabs.get(context) ?? (await openTab(site, context))
    const seen = await visit(site, tab, url, user)
    const image = screenshot ? await tab.page.screenshot({ animations: 'disabled' }).catch(() => undefined) : undefined
    async function tidy(): Promise<void> {
      await leave(tab, context, site.app.origin !== undefined && seen.healthy)
      // A page such as /logout must not end the session for the pages after it.
      const left = await context.cookies()
      // It may have ended the session on the server, which only a new login mends.
      if (cookies.some(({ name, value }) => !left.some((cookie) => cookie.name === name && cookie.value === value))) sessions = undefined
      await context.clearCookies()
      await context.addCookies(cookies)
    }
    // A context that cannot be put right is not used again.
    tidying = tidy().catch(() => void contexts.delete(user))
    return { ...seen, screenshot: image?.toString('base64') }
  },
  async probe({ url, user }) {
    const { site, context } = await enter(user)
    const cookies = await context.cookies()
    return probe(site, context, url, user).finally(() => context.addCookies(cookies))
  },
  scanBundle: async (level) => (setting.app.origin ? [] : scanBundle(setting.app, level)),
  // A scenario's variables, stubs and data must not show in the next page that is loaded.
  play: (scenario) => play(scenario, setting.config, () => start(scenario.env, [...scenario.upstreams, ...setting.config.upstreams])).finally(stop),
}

await useHeadStart(() => browser)
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, argument } = JSON.parse(line) as { id: string; method: keyof Driver; argument: never }
  const reply = await Promise.resolve(method === 'scanBundle' || tidying).then((): Promise<unknown> => driver[method](argument)).then((result) => ({ result }), (error: unknown) => ({ error: messageOf(error) }))
  process.stdout.write(`\n${id}${JSON.stringify(reply)}\n`)
}
