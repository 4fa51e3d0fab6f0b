import { Source, squeeze } from './source.ts'
import type { FilePair, Finding, Occurrence, Patch } from './types.ts'

/** Pairs off items that are the same by each identity in turn, strictest first. Returns what is left of both lists. */
export function pairOff<Item>(olds: Item[], news: Item[], identities: ((item: Item) => string | undefined)[], onPair?: (old: Item, now: Item) => void): [Item[], Item[]] {
  for (const identify of identities) {
    if (olds.length === 0 || news.length === 0) break
    const waiting = Map.groupBy(olds.toReversed(), identify)
    const taken = new Set<Item>()
    news = news.filter((item) => {
      const identity = identify(item)
      const old = identity === undefined ? undefined : waiting.get(identity)?.pop()
      if (old === undefined) return true
      taken.add(old)
      onPair?.(old, item)
      return false
    })
    olds = olds.filter((item) => !taken.has(item))
  }
  return [olds, news]
}

/** What `find` sees after the patch and not before. Code that stayed, moved to another file, or was edited in place is not new. */
export function introduced(files: readonly FilePair[], find: (source: Source) => Occurrence[]): Finding[] {
  const onSide = (side: keyof FilePair) =>
    files.flatMap((pair, file) => {
      const source = pair[side]
      if (!source) return []
      return find(source).map((found) => ({ ...found, file, path: source.path, kind: `${found.code}\0${found.key}`, text: squeeze(source.lineText(found.line)) }))
    })
  const news = onSide('after')
  if (news.length === 0) return []
  const [, left] = pairOff(onSide('before'), news, [({ file, kind, text }) => `${file}\0${kind}\0${text}`, ({ kind, text }) => `${kind}\0${text}`, ({ file, kind }) => `${file}\0${kind}`])
  return left.map(({ code, path, line, message }) => ({ code, path, line, message }))
}

/** The changed files, and untouched ones that the patch may have broken from afar. */
export function withBystanders({ files, before, after }: Patch, paths: readonly string[]): FilePair[] {
  const changed = new Set(files.map((pair) => pair.after?.path))
  const untouched = [...new Set(paths)].filter((path) => !changed.has(path) && after.tree.mode(path))
  return [...files, ...untouched.map((path) => ({ before: new Source(before, path), after: new Source(after, path) }))]
}
