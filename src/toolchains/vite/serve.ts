/** Runs in the box: builds a Vite app with the repository's own Vite or, given `preview` and a base path, serves that build. */
import { join } from 'node:path'
import { importFrom, readableBuild, runBuild } from '../browser/builder.ts'
import { instrument } from '../browser/instrument.ts'
import { workDir } from '../browser/places.ts'

interface Vite {
  build(config: object): Promise<unknown>
  preview(config: object): Promise<unknown>
}

const outDir = join(workDir, 'dist')
const loadVite = () => importFrom<Vite>(process.cwd(), 'vite')

if (process.argv[2] === 'preview') {
  // With no config file there is no proxy, TLS or plugin: the built files, and index.html for any other page.
  const preview = { host: '127.0.0.1', port: Number(process.env.PORT), strictPort: true }
  await (await loadVite()).preview({ configFile: false, base: `${process.argv[3]}/`, build: { outDir }, preview })
} else {
  await runBuild(async ({ stamp }) => {
    let basePath = ''
    const readBase = { name: 'mergeproof:base', configResolved: ({ base }: { base: string }) => void (basePath = base.replace(/^\.|\/$/g, '')) }
    await (await loadVite()).build({
      plugins: [...instrument(stamp), readBase],
      build: { outDir, emptyOutDir: true, sourcemap: 'hidden', ...readableBuild },
    })
    return { basePath, publicDir: outDir, server: [import.meta.filename, 'preview', basePath], hasBackend: false, canaries: {} }
  }, loadVite)
}
