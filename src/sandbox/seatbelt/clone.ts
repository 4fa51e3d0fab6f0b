import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { entryAt, isDirect, readFile } from '../agent/files.ts'
import { isMac } from './host.ts'
import { folderPrefix } from './layout.ts'

/** Keeps a command line well within its limit. */
const namesPerCopy = 500

/** Copy-on-write where the file system has it, and never a hard link, through which a box could write to the original. */
const cloning = isMac ? ['-RPpc'] : ['-RP', '--preserve=mode,timestamps', '--reflink=auto']

/** Runs one of the system's own tools, since PATH may hold GNU's on a Mac, and returns what it lists. */
export async function runTool(tool: string, args: string[], cwd?: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)(tool, args, { cwd, env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' }, maxBuffer: Infinity })
  return stdout.split('\0').filter(Boolean)
}

export const copy = (sources: string[], target: string): Promise<unknown> => runTool('cp', [...cloning, ...sources, target])

/** Adds to `to` what it lacks of `from`. No link is followed. */
async function merge(from: string, to: string): Promise<void> {
  const { absent = [], present = [] } = Object.groupBy(readdirSync(from, { withFileTypes: true }), ({ name }) => (entryAt(join(to, name)) ? 'present' : 'absent'))
  for (let at = 0; at < absent.length; at += namesPerCopy) await copy(absent.slice(at, at + namesPerCopy).map(({ name }) => join(from, name)), to)
  for (const entry of present) if (entry.isDirectory() && entryAt(join(to, entry.name))!.isDirectory()) await merge(join(from, entry.name), join(to, entry.name))
}

const searches = new Map<string, Promise<string[]>>()

/** The text files that name the folder of the box that wrote them: scripts of a virtual environment, parts of `.nuxt`. */
function filesNamingBoxes(source: string): Promise<string[]> {
  const { ino, birthtimeMs } = statSync(source)
  const key = [source, ino, birthtimeMs].join()
  if (!searches.has(key)) {
    searches.set(key, runTool('grep', ['-rlIF', '--null', folderPrefix, '.'], source).catch((error: { code?: unknown }) => {
      if (error.code === 1) return []
      searches.delete(key)
      throw error
    }))
  }
  return searches.get(key)!
}

/** Merges `source` into the folder `target` of a box, as if that box had written it. A file that is as in `sources` stays so. */
export async function cloneInto(source: string, target: string, folder: string, sources?: string): Promise<void> {
  const [stale] = await Promise.all([filesNamingBoxes(source), merge(source, target)])
  for (const path of stale) {
    const file = join(target, path)
    const entry = isDirect(file) ? entryAt(file) : undefined
    if (!entry?.isFile()) continue
    const content = readFileSync(file)
    if (sources && readFile(join(sources, path))?.equals(content)) continue
    const text = content.toString('latin1').replace(new RegExp(String.raw`${folderPrefix}\w{6}`, 'g'), join(dirname(folderPrefix), basename(folder)))
    rmSync(file)
    writeFileSync(file, text, { encoding: 'latin1', mode: entry.mode })
  }
}

export async function retargetLinks(dir: string, translate: (target: string) => string): Promise<void> {
  for (const link of await runTool('find', [dir, '-type', 'l', '-lname', '/*', '-print0'])) {
    const target = readlinkSync(link)
    if (translate(target) === target) continue
    rmSync(link)
    symlinkSync(translate(target), link)
  }
}
