import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { resolveFrom } from '../browser/builder.ts'
import { workDir } from '../browser/places.ts'
import { loadKit } from './kit.ts'

const dir = join(workDir, 'blank')
const files = {
  'package.json': '{ "type": "module" }',
  'app.vue': '<template><NuxtLayout><NuxtPage /></NuxtLayout></template>\n<style>body { margin: 0 }</style>',
  'pages/index.vue': '<script setup lang="ts">\nconst { data } = await useFetch<string>("/api/word")\n</script>\n<template><NuxtLink to="/">{{ data }}</NuxtLink></template>',
  'server/api/word.ts': 'export default defineEventHandler((): string => "word")',
}

/**
 * Runs in the box: has the repository's Nuxt, if there is one, build an app of ours, so that its code is loaded and compiled.
 * That app lies elsewhere, so no cache that goes by path can then speak for a file of the repository.
 */
export async function warmUpNuxt(overrides: object): Promise<void> {
  const nuxtManifest = resolveFrom(process.cwd(), 'nuxt/package.json')
  if (!nuxtManifest) return
  for (const folder of ['node_modules', ...Object.keys(files).map(dirname)]) mkdirSync(join(dir, folder), { recursive: true })
  for (const [path, text] of Object.entries(files)) writeFileSync(join(dir, path), text)
  for (const name of ['nuxt', 'vue', 'vue-router']) symlinkSync(dirname(resolveFrom(dirname(nuxtManifest), `${name}/package.json`)!), join(dir, 'node_modules', name))
  const env = { ...process.env }
  const kit = await loadKit()
  const nuxt = await kit.loadNuxt({ cwd: dir, overrides: { ...overrides, telemetry: false, devtools: { enabled: false } } })
  await kit.writeTypes(nuxt)
  await kit.buildNuxt(nuxt)
  await nuxt.close()
  rmSync(dir, { recursive: true })
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
}
