import { join } from 'node:path'

/** Every box's folder is this and six characters. It is short, because a socket's path ends at 104 bytes on macOS. */
export const folderPrefix = '/tmp/mp-box-'

/** The keeper's working folder. The library forbids some names, such as `.git/hooks`, below that, so it holds nothing else. */
export const keeperFolder = (folder: string): string => join(folder, 'keeper')
export const layoutFile = 'layout.json'

/** What the host has built, for the keeper to confine and to clear away. All paths are the host's. */
export interface Layout {
  folder: string
  agent: string[]
  network: boolean
  hidden: string[]
  /** These two are the exceptions to `hidden`. The library's Linux mode cannot have a writable folder inside a readable one. */
  readable: string[]
  writable: string[]
  /** Exceptions to `writable`. */
  locked: string[]
  /** Locked links, with their targets. The library would follow one, and lock what it leads to. */
  links: Record<string, string>
  /** Locked folders that hold scratch folders. Seatbelt has no exception to an exception, so `locked` lists their other entries. */
  opened: string[]
  /** Host folders that lie in the box while it is open. */
  lent: { host: string; place: string }[]
}
