import { rmSync } from 'node:fs'
import { defineWorker } from '../worker.ts'
import { loadKit } from './kit.ts'

/** What `nuxt prepare` does, in a process that has Nuxt loaded already. */
export const prepareInPlace = defineWorker(import.meta, 'nuxt prepare', async () => {
  process.env.NODE_ENV ??= 'production'
  const kit = await loadKit()
  const nuxt = await kit.loadNuxt({ cwd: process.cwd(), overrides: { _prepare: true } })
  try {
    rmSync(nuxt.options.buildDir, { recursive: true, force: true })
    await kit.buildNuxt(nuxt)
    await kit.writeTypes(nuxt)
  } finally {
    await nuxt.close()
  }
}, { canStay: true })
