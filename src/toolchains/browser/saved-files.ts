import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { ancestorsOf } from '../../sandbox/paths.ts'
import { boxFolder, guestRoot } from '../../sandbox/types.ts'
import { workDir } from './places.ts'

/** Installed packages and builds, which an app does not keep its data in. */
const notData = ['node_modules', '.nuxt', '.output', '.git']

const roots = [...new Set([guestRoot, `${boxFolder}/tmp`, tmpdir(), homedir()])]

function* walk(dir: string, skipped = notData): Generator<{ path: string; isFile: boolean; isFolder: boolean }> {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name)
    if (skipped.includes(entry.name) || path === workDir) continue
    if (entry.isDirectory()) yield* walk(path, skipped)
    yield { path, isFile: entry.isFile(), isFolder: entry.isDirectory() }
  }
}

export const filesUnder = (dir: string): string[] => [...walk(dir)].filter(({ isFile }) => isFile).map(({ path }) => path)

const changedAt = (path: string) => lstatSync(path, { bigint: true, throwIfNoEntry: false })?.ctimeNs

/** Remembers the folders that code can write, and returns a function that puts them back. That makes a database fresh wherever the app keeps it. */
export function saveFiles(skipped = notData): (except?: Set<string>) => void {
  const list = () => roots.flatMap((root) => [...walk(root, skipped)])
  const entries = list()
  const known = new Set(entries.map(({ path }) => path))
  const files = entries.flatMap(({ path, isFile }) => (isFile ? { path, content: readFileSync(path), changed: changedAt(path) } : []))
  return (except = new Set()) => {
    const spared = new Set([...except].flatMap((path) => [path, ...ancestorsOf(path)]))
    for (const { path } of list()) if (!known.has(path) && !spared.has(path)) rmSync(path, { recursive: true, force: true })
    for (const { path } of entries.filter(({ isFolder }) => isFolder)) mkdirSync(path, { recursive: true })
    for (const file of files.filter(({ path, changed }) => !except.has(path) && changedAt(path) !== changed)) {
      writeFileSync(file.path, file.content)
      file.changed = changedAt(file.path)
    }
  }
}
