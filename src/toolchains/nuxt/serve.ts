/** Runs in the box: builds a Nuxt app for Node. */
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readableBuild, resolveFrom, runBuild } from '../browser/builder.ts'
import { warmUpNuxt } from './warm-up.ts'
import { loadWatchedApp } from './watched-app.ts'

const output = join(process.cwd(), '.output')
const forNode = { preset: 'node-server', output: { dir: output, serverDir: join(output, 'server'), publicDir: join(output, 'public') } }

/** Before 0.10, NuxtHub ends a build that is not for Cloudflare, so it is told of Node only after its set-up. */
function insistsOnCloudflare(): boolean {
  const entry = resolveFrom(process.cwd(), '@nuxthub/core')
  return entry !== undefined && /^0\.\d\./.test(JSON.parse(readFileSync(join(dirname(entry), '../package.json'), 'utf8')).version)
}

const settings = (nitro: object = {}) => ({
  sourcemap: { server: true, client: 'hidden' },
  vite: { build: { ...readableBuild } },
  nitro: {
    ...nitro,
    static: false,
    // The server runs beside the installed packages, so it needs no copy of them.
    externals: { trace: false },
    minify: false,
    compressPublicAssets: false,
    experimental: { sourcemapMinify: false },
    logging: { compressedSizes: false },
  },
})

await runBuild(async (request) => {
  const target = { ...forNode, ...(insistsOnCloudflare() && { preset: 'cloudflare-pages' }) }
  const { app, build } = await loadWatchedApp(request, settings(target), (nuxt) => nuxt.hook('nitro:config', (config: object) => void Object.assign(config, structuredClone(forNode))))
  await build()
  return { ...app, publicDir: join(output, 'public'), server: [join(output, 'server/index.mjs')] }
}, () => warmUpNuxt(settings()))
