import { randomUUID } from 'node:crypto'
import { once as event } from 'node:events'
import { findChromium } from '../../toolchains/browser/chromium.ts'
import { buildApp, connectDriver } from '../../toolchains/browser/client.ts'
import type { Driver, Finding } from '../../toolchains/browser/types.ts'
import type { BaseInput, Revision } from '../gate.ts'

/** Builds a revision in a fresh box, and lends out the browser beside it. */
export function withApp<Result>(revision: Revision, use: (driver: Driver) => Promise<Result>): Promise<Result | { failure: Finding }> {
  const { project } = revision
  const { config } = project
  const chromium = findChromium()
  return revision.withBox({ mounts: chromium.mounts, spare: 'app' }, async (box) => {
    // The browser starts while the app builds.
    const driver = connectDriver(box, project, chromium.path)
    const built = await buildApp(box, project, { stamp: randomUUID(), upstreams: config.upstreams })
    if ('failure' in built) return built
    await driver.open({ app: built.app, config, upstreams: config.upstreams })
    return use(driver)
  })
}

/** Starts the app on a fresh database and logs its first user in. Returns what stopped that, if anything. */
export async function startApp(driver: Driver, { project }: Revision): Promise<Finding | undefined> {
  const [user] = Object.keys(project.config.users)
  return (await driver.start()) ?? (user === undefined ? undefined : driver.logIn(user))
}

interface Held {
  driver: Promise<Driver>
  turn: Promise<unknown>
  release(): void
}

const held = new WeakMap<Revision, Held>()

function hold({ base, signal }: BaseInput): Held {
  const { promise: driver, resolve, reject } = Promise.withResolvers<Driver>()
  const released = new AbortController()
  const end = AbortSignal.any([signal, released.signal])
  withApp(base, async (opened) => {
    const failure = await startApp(opened, base)
    if (failure) return { failure }
    resolve(opened)
    end.throwIfAborted()
    await event(end, 'abort')
    throw end.reason
  }).then(({ failure }) => reject(new Error(`On the base: ${failure.message}`)), reject)
  return { driver, turn: Promise.resolve(), release: () => released.abort() }
}

/** The base's app, for one caller at a time. It never meets a candidate's code, so one build serves until something goes wrong with it. */
export function withBaseApp<Result>(input: BaseInput, use: (driver: Driver) => Promise<Result>): Promise<Result> {
  const app = held.get(input.base) ?? hold(input)
  held.set(input.base, app)
  const result = app.turn.then(() => app.driver).then(use)
  app.turn = result.catch(() => {
    if (held.get(input.base) === app) held.delete(input.base)
    app.release()
  })
  return result
}
