import { spawn } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isAlive } from '../../core/cache.ts'
import { entryAt } from '../agent/files.ts'
import { folderPrefix } from './layout.ts'

/** Holds the id of the process that opened the box. No command can write it. */
const ownerFile = 'owner'

/** Nobody waits for this, which takes seconds for a `node_modules`. A command may have left read-only folders, which `rm` alone cannot empty. */
export function removeFolder(folder: string): void {
  const script = 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }'
  spawn('/bin/sh', ['-c', script, folder], { cwd: '/', env: { PATH: '/usr/bin:/bin' }, detached: true, stdio: 'ignore' }).on('error', () => {}).unref()
}

/** The box's owner was killed before it had a keeper, or together with it. */
function isAbandoned(folder: string): boolean {
  try {
    const entry = entryAt(folder)!
    const owner = entry.isDirectory() && entry.uid === process.getuid!() ? Number(readFileSync(join(folder, ownerFile), 'utf8')) : 0
    return owner > 0 && !isAlive(owner)
  } catch {
    // It is being made or removed.
    return false
  }
}

/** Makes a folder for a box, and clears away those that crashes have left. */
export function newFolder(): string {
  const parent = dirname(folderPrefix)
  for (const path of readdirSync(parent).map((name) => join(parent, name))) if (path.startsWith(folderPrefix) && isAbandoned(path)) removeFolder(path)
  const folder = realpathSync(mkdtempSync(folderPrefix))
  writeFileSync(join(folder, ownerFile), String(process.pid))
  return folder
}
