import { randomUUID } from 'node:crypto'
import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { entryAt, isDirect } from '../agent/files.ts'
import { copy, retargetLinks, runTool } from './clone.ts'
import type { Layout } from './layout.ts'

type Loan = Layout['lent'][number]

/** Moves a host folder into the box. Tools record real paths, and only those in a box's folder can be moved to another box. */
export async function lend({ host, place }: Loan): Promise<void> {
  await runTool('mv', [host, place])
  symlinkSync(place, host)
}

/** Moves it back, with guest paths in its links, and with no file that it shares with another place, such as a download cache. */
export async function takeBack({ host, place }: Loan, folder: string): Promise<void> {
  if (!isDirect(place) || !entryAt(place)?.isDirectory()) throw new Error(`A command replaced ${place}.`)
  rmSync(host, { force: true })
  await runTool('mv', [place, host])
  try {
    if (!entryAt(host)?.isDirectory()) throw new Error(`A command replaced ${place}.`)
    await retargetLinks(host, (target) => (target.startsWith(`${folder}/`) ? target.slice(folder.length) : target))
    for (const file of await runTool('find', [host, '-type', 'f', '-links', '+1', '-print0'])) {
      const own = join(dirname(file), randomUUID())
      await copy([file], own)
      renameSync(own, file)
    }
  } catch (error) {
    rmSync(host, { recursive: true, force: true })
    throw error
  }
}
