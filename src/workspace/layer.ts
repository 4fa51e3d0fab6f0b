import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cached } from '../core/cache.ts'

/** A cache entry that serves as a layer. */
export interface Layer {
  dir: string
  warnings: string[]
}

export async function cachedLayer(kind: string, key: string, fill: (dir: string) => Promise<string[]>, signal?: AbortSignal): Promise<Layer> {
  const build = async (aside: string) => {
    mkdirSync(join(aside, 'files'))
    writeFileSync(join(aside, 'warnings.json'), JSON.stringify(await fill(join(aside, 'files'))))
  }
  const entry = await cached(kind, key, build, signal)
  return { dir: join(entry, 'files'), warnings: JSON.parse(readFileSync(join(entry, 'warnings.json'), 'utf8')) as string[] }
}
