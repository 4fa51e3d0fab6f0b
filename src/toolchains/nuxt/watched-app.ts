import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { plantCanaries } from '../browser/canaries.ts'
import { instrument } from '../browser/instrument.ts'
import { workDir } from '../browser/places.ts'
import type { BuildRequest } from '../browser/types.ts'
import { loadKit, type Nuxt } from './kit.ts'

export const nitroPlugin = join(workDir, 'watch-nitro.mjs')
const sessionHandler = join(workDir, 'open-session.mjs')
/** The app's own nuxt-auth-utils seals the cookie, so its version and settings do not matter. */
const openSession = `import { defineEventHandler, readBody, setUserSession } from '#imports'
export default defineEventHandler(async (event) => setUserSession(event, await readBody(event)))
`

interface Overrides extends Record<string, unknown> {
  vite: Record<string, unknown> & { plugins?: object[] }
  nitro: object
}

/** Runs in the box: loads the app with the repository's own Nuxt, so that the driver can see into it. Its config file stays as it is. */
export async function loadWatchedApp({ stamp, sessionPath }: Pick<BuildRequest, 'stamp' | 'sessionPath'>, overrides: Overrides, beforeReady?: (nuxt: Nuxt) => void) {
  const kit = await loadKit()
  mkdirSync(workDir, { recursive: true })
  writeFileSync(nitroPlugin, 'export default (nitro) => globalThis.__mergeproofWatchNitro?.(nitro)\n')
  writeFileSync(sessionHandler, openSession)
  const nuxt = await kit.loadNuxt({
    cwd: process.cwd(),
    dev: overrides.dev,
    ready: false,
    overrides: {
      ...overrides,
      telemetry: false,
      typescript: { typeCheck: false },
      // Nuxt 3 takes `debug: { hydration: true }` for "debug everything", so the flag behind it is set directly.
      vite: { ...overrides.vite, define: { __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: true }, plugins: [...instrument(stamp), ...(overrides.vite.plugins ?? [])] },
      nitro: { ...overrides.nitro, plugins: [nitroPlugin], handlers: sessionPath ? [{ route: sessionPath, method: 'post', handler: sessionHandler }] : [] },
    },
  })
  let canaries = {}
  nuxt.hook('nitro:config', ({ runtimeConfig = {} }: { runtimeConfig?: Record<string, unknown> }) => {
    const { public: _public, app: _app, nitro: _nitro, ...secrets } = runtimeConfig
    canaries = plantCanaries(secrets, 'runtimeConfig')
    Object.assign(runtimeConfig, secrets)
  })
  beforeReady?.(nuxt)
  await nuxt.ready()
  await kit.writeTypes(nuxt)
  return { nuxt, build: () => kit.buildNuxt(nuxt), app: { canaries, basePath: nuxt.options.app.baseURL.replace(/^\.|\/$/g, ''), hasBackend: true } }
}
