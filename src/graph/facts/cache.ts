import type { FileTree } from '../../core/tree.ts'
import { isParseable } from '../../syntax/parse.ts'
import { cachedPaths, cachedVersions, maxSourceBytes } from '../limits.ts'
import type { FileFacts } from '../types.ts'
import { emptyFacts, extractFacts } from './extract.ts'

/** Runs `derive` once for each content of a path. Comparing bytes is exact, and quicker than hashing them. */
export function byContent<Value>(derive: (path: string, content: Buffer) => Value): (path: string, content: Buffer) => Value {
  const cache = new Map<string, { content: Buffer; value: Value }[]>()
  return (path, content) => {
    const versions = cache.get(path) ?? []
    const entry = versions.find((version) => version.content === content || version.content.equals(content)) ?? { content, value: derive(path, content) }
    if (entry === versions[0]) return entry.value
    if (cache.size >= cachedPaths) cache.clear()
    cache.set(path, [entry, ...versions.filter((version) => version !== entry)].slice(0, cachedVersions))
    return entry.value
  }
}

export function memoise<Value, Key = string>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>()
  return (key) => {
    const known = cache.get(key)
    if (known !== undefined || cache.has(key)) return known as Value
    const value = compute(key)
    cache.set(key, value)
    return value
  }
}

const cachedFacts = byContent((path, content) => (content.length > maxSourceBytes ? emptyFacts(false) : extractFacts(path, content.toString('utf8'))))

export type FactsOf = (path: string) => FileFacts | undefined

export function factsReader(tree: FileTree): FactsOf {
  return memoise((path) => {
    const content = isParseable(path) && tree.mode(path) !== 'symlink' ? tree.read(path) : undefined
    return content && cachedFacts(path, content)
  })
}
