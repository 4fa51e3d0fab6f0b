import { existsSync, readFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { keyOf, sha256 } from '../core/hash.ts'
import { cacheDir, packageRoot } from '../core/home.ts'
import { writeWhole } from '../model/files.ts'

const format = 1

export interface Bundle {
  script: string
  style: string
  /** The SHA-256 of each file that went in. */
  inputs: Record<string, string>
}

const digest = (file: string) => (existsSync(file) ? sha256(readFileSync(file)) : '')

async function build(): Promise<Bundle> {
  const [vite, { default: vue }] = await Promise.all([import('vite'), import('@vitejs/plugin-vue')])
  const root = join(packageRoot, 'web')
  const files = new Set([import.meta.filename])
  const built = await vite.build({
    root,
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    // An installed Mergeproof lies inside someone's project, whose configs are not ours to run.
    tsconfig: join(root, 'tsconfig.json'),
    css: { postcss: {} },
    plugins: [
      // With a file system of its own, the compiler does not look for TypeScript.
      vue({ features: { optionsAPI: false }, script: { fs: { fileExists: existsSync, readFile: (file) => readFileSync(file, 'utf8') } } }),
      { name: 'inputs', moduleParsed: ({ id }) => void files.add(id) },
    ],
    build: { write: false, lib: { entry: 'main.ts', formats: ['iife'], name: 'mergeproof', cssFileName: 'style' } },
  })
  const output = [built].flat().flatMap((result) => ('output' in result ? result.output : []))
  return {
    script: output.map((file) => (file.type === 'chunk' ? file.code : '')).join(''),
    style: output.map((file) => (file.type === 'asset' ? Buffer.from(file.source).toString() : '')).join(''),
    inputs: Object.fromEntries([...files].filter((file) => !file.includes('\0') && existsSync(file)).map((file) => [file, digest(file)])),
  }
}

/** The package ships `web/` as source. It is built on first use, and again when a file that went in has changed. */
export async function loadBundle(): Promise<Bundle> {
  const file = cacheDir('web', `${keyOf(format, packageRoot)}.json`)
  const kept = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Bundle) : undefined
  if (kept && Object.entries(kept.inputs).every(([input, hash]) => digest(input) === hash)) return kept
  const bundle = await build()
  await mkdir(dirname(file), { recursive: true })
  await writeWhole(file, JSON.stringify(bundle))
  return bundle
}
