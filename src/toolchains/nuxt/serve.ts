/** Runs in the box: builds a Nuxt app for Node. */
import { join } from 'node:path'
import { readableBuild, runBuild } from '../browser/builder.ts'
import { loadWatchedApp } from './watched-app.ts'

const output = join(process.cwd(), '.output')

await runBuild(async (request) => {
  const { app, build } = await loadWatchedApp(request, {
    sourcemap: { server: true, client: 'hidden' },
    vite: { build: readableBuild },
    nitro: {
      preset: 'node-server',
      static: false,
      output: { dir: output, serverDir: join(output, 'server'), publicDir: join(output, 'public') },
      // The server runs beside the installed packages, so it needs no copy of them.
      externals: { trace: false },
      minify: false,
      compressPublicAssets: false,
      experimental: { sourcemapMinify: false },
      logging: { compressedSizes: false },
    },
  })
  await build()
  return { ...app, publicDir: join(output, 'public'), server: [join(output, 'server/index.mjs')] }
})
