import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { keyOf } from '../core/hash.ts'
import { cacheDir } from '../core/home.ts'
import { version } from '../core/version.ts'
import type { BaseInput, Revision } from './gate.ts'

async function readOrCompute<Result>(file: string, compute: () => Promise<Result>): Promise<Result> {
  try {
    if (existsSync(file)) return (JSON.parse(await readFile(file, 'utf8')) as { result: Result }).result
  } catch {
    // A damaged entry is worked out again.
  }
  const result = await compute()
  const draft = `${file}.${randomUUID()}`
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  await writeFile(draft, JSON.stringify({ result }))
  await rename(draft, file)
  return result
}

/** For results that a change's code could have swayed, and that so must end with the workers that gave them. */
export function createMemoryCache(): BaseInput['cached'] {
  const results = new Map<string, unknown>()
  return async <Result>(parts: unknown[], compute: () => Promise<Result>) => {
    const key = keyOf(parts)
    if (!results.has(key)) results.set(key, await compute())
    return results.get(key) as Result
  }
}

export function createBaseCache(base: Revision): BaseInput['cached'] {
  const running = new Map<string, Promise<unknown>>()
  return async <Result>(key: unknown[], compute: () => Promise<Result>) => {
    const file = cacheDir('results', `${keyOf(version, (await base.environment()).key, key)}.json`)
    if (!running.has(file)) running.set(file, readOrCompute(file, compute).finally(() => running.delete(file)))
    return running.get(file) as Promise<Result>
  }
}
