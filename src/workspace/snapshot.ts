import { copyFileSync, existsSync, lstatSync } from 'node:fs'
import { extname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { UserError } from '../core/errors.ts'
import { ancestorsOf } from '../sandbox/paths.ts'
import { cached } from '../core/cache.ts'
import { commonDir, type Entry, listEntries } from './entries.ts'
import { createFile } from './files.ts'
import { gitLine, type GitPlace, readBlobs } from './git.ts'
import { lfsObjectId } from './lfs.ts'
import { blobBatchBytes, smallBlobBytes } from './limits.ts'
import type { Snapshot } from './types.ts'

/** Runs of entries that one git process can read within the memory limit. */
function* batches(entries: Entry[]): Generator<Entry[]> {
  let batch: Entry[] = []
  let bytes = 0
  for (const entry of entries) {
    if (batch[0] && (bytes + entry.size > blobBatchBytes || batch[0].store !== entry.store)) {
      yield batch
      batch = []
      bytes = 0
    }
    batch.push(entry)
    bytes += entry.size
  }
  if (batch[0]) yield batch
}

function readBatch(batch: Entry[]): [Entry, Buffer][] {
  const blobs = readBlobs(batch[0]!.store, batch.map(({ id }) => id))
  return batch.map((entry, index) => [entry, blobs[index]!])
}

/** Whoever reads one `.vue` file soon reads the others, and nobody reads the images: so blobs load by extension. */
function createReader(entries: Entry[]): (entry: Entry) => Buffer | undefined {
  const loaded = new Map<Entry, Buffer>()
  const kinds = Map.groupBy(entries.filter(({ size }) => size <= smallBlobBytes), ({ path }) => extname(path))
  return (entry) => {
    if (loaded.has(entry)) return loaded.get(entry)
    const batch = batches(kinds.get(extname(entry.path)) ?? []).find((candidate) => candidate.includes(entry))
    if (!batch) return readBlobs(entry.store, [entry.id])[0]
    for (const [sibling, content] of readBatch(batch)) loaded.set(sibling, content)
    return loaded.get(entry)
  }
}

/** Two names that a file system takes for one, `a` and `A/b`, would let a link decide where a file is written. */
function assertNothingBelowLinks(entries: Entry[]): void {
  const fold = (path: string) => path.normalize().toLowerCase()
  const links = new Set(entries.filter(({ mode }) => mode === 'symlink').map(({ path }) => fold(path)))
  const below = links.size > 0 && entries.find(({ path }) => ancestorsOf(fold(path)).some((folder) => links.has(folder)))
  if (below) throw new UserError('bad-path', `${below.path} lies below a symbolic link of the same commit. Rename one of them.`)
}

async function writeEntries(dir: string, entries: Entry[]): Promise<void> {
  assertNothingBelowLinks(entries)
  for (const batch of batches(entries)) {
    const lfsStore = join(await commonDir(batch[0]!.store), 'lfs/objects')
    for (const [{ path, mode }, content] of readBatch(batch)) {
      if (lstatSync(join(dir, path), { throwIfNoEntry: false })) throw new UserError('bad-path', `This file system takes ${path} and another file of the commit for one. Rename one of them.`)
      createFile(join(dir, path), content, mode)
      const id = mode === 'symlink' ? undefined : lfsObjectId(content)
      const object = id && join(lfsStore, id.slice(0, 2), id.slice(2, 4), id)
      if (object && existsSync(object)) copyFileSync(object, join(dir, path))
    }
    await setImmediate()
  }
}

export async function openSnapshot(place: GitPlace, commit: string): Promise<Snapshot> {
  const [entries, treeId] = await Promise.all([listEntries(place, commit), gitLine(place, ['rev-parse', '--verify', `${commit}^{tree}`])])
  const byPath = new Map(entries.map((entry) => [entry.path, entry]))
  const read = createReader(entries)
  return {
    commit,
    treeId,
    paths: [...byPath.keys()].sort(),
    read: (path) => (byPath.has(path) ? read(byPath.get(path)!) : undefined),
    mode: (path) => byPath.get(path)?.mode,
    materialise: () => cached('trees', treeId, (dir) => writeEntries(dir, entries)),
  }
}
