import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import type { BoxSpec } from '../../sandbox/types.ts'

const names = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome']

/** The user's Chromium, and the mounts that a box needs to run it. */
export function findChromium(): { path: string; mounts: NonNullable<BoxSpec['mounts']> } {
  const { MERGEPROOF_CHROMIUM: chosen, PATH = '' } = process.env
  const found = (chosen ? [chosen] : names.flatMap((name) => PATH.split(delimiter).map((dir) => join(dir, name)))).find((path) => existsSync(path))
  if (!found && chosen) throw new Error(`MERGEPROOF_CHROMIUM names ${chosen}, which does not exist.`)
  if (!found) throw new Error('There is no Chromium on PATH. Install it (`apt-get install chromium`), or set MERGEPROOF_CHROMIUM to its path.')
  const path = realpathSync(found)
  // Every box has /usr.
  return { path, mounts: path.startsWith('/usr/') ? [] : [{ host: dirname(path), guest: dirname(path) }] }
}
