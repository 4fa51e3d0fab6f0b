import { lstatSync, openSync, readdirSync, readlinkSync, type Stats } from 'node:fs'
import type { Change } from '../../../core/tree.ts'
import { readFile } from '../../agent/files.ts'
import type { Collected } from '../../protocol.ts'
import { collectBytes, collectFiles } from '../limits.ts'

const stampOf = ({ ino, size, mode, ctimeMs }: Stats) => `${ino} ${size} ${mode} ${ctimeMs}`

/** Another command may be removing it. */
function unlessGone<Result>(look: () => Result): Result | undefined {
  try {
    return look()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

/** Returns a function that gives the next batch of what has changed in these folders. Each path starts with its folder's key. */
export function trackOutputs(folders: Map<string, string>): () => Collected {
  // The folders' own paths are about to be covered.
  const handles = new Map([...folders].map(([key, folder]) => [key, `/proc/self/fd/${openSync(folder, 'r')}`]))
  const fileOf = (path: string) => path.replace(/^[^/]+/, (key) => handles.get(key)!)

  function survey(paths: string[], found = new Map<string, Stats>()): Map<string, Stats> {
    for (const folder of paths) {
      for (const name of unlessGone(() => readdirSync(fileOf(folder))) ?? []) {
        const path = `${folder}/${name}`
        const stat = unlessGone(() => lstatSync(fileOf(path)))
        if (stat?.isDirectory()) survey([path], found)
        else if (stat?.isFile() || stat?.isSymbolicLink()) found.set(path, stat)
      }
    }
    return found
  }

  function changeAt(path: string, stat?: Stats): Change {
    if (stat?.isSymbolicLink()) return { path, mode: 'symlink', content: unlessGone(() => readlinkSync(fileOf(path), 'buffer')) ?? null }
    return { path, mode: stat && stat.mode & 0o100 ? 'executable' : 'file', content: (stat && readFile(fileOf(path))) ?? null }
  }

  let known = survey([...handles.keys()])
  let waiting: string[] = []
  return () => {
    if (waiting.length === 0) {
      const [before, now] = [known, survey([...handles.keys()])]
      const written = [...now].filter(([path, stat]) => !before.has(path) || stampOf(before.get(path)!) !== stampOf(stat)).map(([path]) => path)
      // Taken from the end. Deletions go first, since a file may give way to a folder of its name.
      waiting = [...written, ...before.keys().filter((path) => !now.has(path))]
      known = now
    }
    const batch: Change[] = []
    for (let bytes = 0; waiting.length > 0 && batch.length < collectFiles; ) {
      const stat = known.get(waiting.at(-1)!)
      if ((bytes += stat?.size ?? 0) > collectBytes && batch.length > 0) break
      batch.push(changeAt(waiting.pop()!, stat))
    }
    return { changes: batch, more: waiting.length > 0 }
  }
}
