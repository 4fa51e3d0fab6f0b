/** Runs in the box: builds a Nuxt app for Node with the repository's own Nuxt. Its config file stays as it is. */
import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sessionPath } from '../../core/config.ts'
import { importFrom, resolveFrom, runBuild } from '../browser/builder.ts'
import { plantCanaries } from '../browser/canaries.ts'
import { instrument } from '../browser/instrument.ts'
import { workDir } from '../browser/places.ts'

interface NitroConfig {
  runtimeConfig?: Record<string, unknown>
}
interface Nuxt {
  options: { app: { baseURL: string } }
  hook(name: 'nitro:config', listener: (config: NitroConfig) => void): void
  ready(): Promise<void>
}
interface Kit {
  loadNuxt(options: object): Promise<Nuxt>
  writeTypes(nuxt: Nuxt): Promise<void>
  buildNuxt(nuxt: Nuxt): Promise<void>
}

const cwd = process.cwd()
const output = join(cwd, '.output')
const watcher = join(workDir, 'watch-nitro.mjs')
const sessionHandler = join(workDir, 'open-session.mjs')
/** The app's own nuxt-auth-utils seals the cookie, so its version and settings do not matter. */
const openSession = `import { defineEventHandler, readBody, setUserSession } from '#imports'
export default defineEventHandler(async (event) => setUserSession(event, await readBody(event)))
`

await runBuild(async ({ level, stamp, opensSessions }) => {
  const kit = await importFrom<Kit>(dirname(resolveFrom(cwd, 'nuxt') ?? join(cwd, 'package.json')), '@nuxt/kit')
  writeFileSync(watcher, 'export default (nitro) => globalThis.__mergeproofWatchNitro?.(nitro)\n')
  writeFileSync(sessionHandler, openSession)
  const nuxt = await kit.loadNuxt({
    cwd,
    ready: false,
    overrides: {
      telemetry: false,
      typescript: { typeCheck: false },
      sourcemap: { server: true, client: 'hidden' },
      vite: {
        // Nuxt 3 takes `debug: { hydration: true }` for "debug everything", so the flag behind it is set directly.
        define: { __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: true },
        plugins: instrument(stamp),
        build: { reportCompressedSize: false, ...(level === 'quick' && { minify: false, cssMinify: false }) },
      },
      nitro: {
        preset: 'node-server',
        static: false,
        output: { dir: output, serverDir: join(output, 'server'), publicDir: join(output, 'public') },
        plugins: [watcher],
        handlers: opensSessions ? [{ route: sessionPath, method: 'post', handler: sessionHandler }] : [],
        // The server runs beside the installed packages, so it needs no copy of them.
        externals: { trace: false },
        minify: false,
        compressPublicAssets: false,
        experimental: { sourcemapMinify: false },
        logging: { compressedSizes: false },
      },
    },
  })
  let canaries = {}
  nuxt.hook('nitro:config', ({ runtimeConfig = {} }) => {
    const { public: _public, app: _app, nitro: _nitro, ...secrets } = runtimeConfig
    canaries = plantCanaries(secrets, 'runtimeConfig')
    Object.assign(runtimeConfig, secrets)
  })
  await nuxt.ready()
  await kit.writeTypes(nuxt)
  await kit.buildNuxt(nuxt)
  const basePath = nuxt.options.app.baseURL.replace(/^\.|\/$/g, '')
  return { basePath, publicDir: join(output, 'public'), server: [join(output, 'server/index.mjs')], hasBackend: true, canaries }
})
