import type { Readable, Writable } from 'node:stream'
import type { Change } from '../core/tree.ts'
import type { Guarantee } from './guarantees.ts'

/**
 * A box with no file system of its own keeps each guest path under this folder. It is empty on the host and in every other box.
 * Code that runs in a box puts it before any guest path that it spells out itself.
 */
export const boxFolder = process.env.MERGEPROOF_BOX ?? ''

/** Where the repository appears inside every box. */
export const guestRoot = `${boxFolder}/repo`

export interface Caps {
  memoryMb: number
  processes: number
  diskMb: number
  /** For each command's stdout and stderr. */
  outputBytes: number
}

export interface BoxSpec {
  /** Host folders, lowest first, merged at `guestRoot` under a copy-on-write layer. They are never written. */
  layers: string[]
  /** The one of them that holds the user's own files, which no box wrote. */
  sources?: string
  /** Laid on top of the layers before anything runs. */
  changes?: readonly Change[]
  /** Files and folders in the tree that cannot be written, replaced or renamed away. */
  locked?: readonly string[]
  /** Empty, writable folders, which may lie inside locked ones: `node_modules/.cache`. */
  scratch?: readonly string[]
  /** More host folders, by absolute guest path. Only an install or a set-up step gets a writable one. */
  mounts?: { host: string; guest: string; writable?: boolean; /** Other boxes write there at the same time. */ shared?: boolean }[]
  /** Added to PATH, HOME, TMPDIR and LANG, which are the box's own. A PATH goes in front of the box's. */
  env?: Record<string, string>
  /** Only for an install, which runs no scripts. */
  network?: boolean
  caps?: Partial<Caps>
  /** No code but Mergeproof's will run here, so the back end may keep what it compiles for later boxes. */
  trusted?: boolean
}

export interface CommandOptions {
  /** Relative to `guestRoot`, or an absolute guest path. */
  cwd?: string
  env?: Record<string, string>
  timeoutMs?: number
  signal?: AbortSignal
  /** The command calls `useHeadStart`, and reads none of the tree before its input comes. So it may be one that was started earlier. */
  headStart?: boolean
}

export interface Exit {
  /** Null if a signal or a cap ended the command. */
  code: number | null
  cap?: 'time' | 'memory' | 'output'
}

export interface CommandResult extends Exit {
  stdout: string
  stderr: string
  ms: number
}

export interface GuestProcess {
  stdin: Writable
  stdout: Readable
  stderr: Readable
  exited: Promise<Exit>
  /** Ends the process and its children. */
  kill(): void
}

/** One running sandbox. Its commands share a file system and a loopback interface, and all end with it. A command's children end with the command. */
export interface Box {
  exec(argv: string[], options?: CommandOptions & { input?: string }): Promise<CommandResult>
  spawn(argv: string[], options?: CommandOptions): GuestProcess
  /** Applies changes to the tree. Locked paths are refused. */
  write(changes: readonly Change[]): Promise<void>
  /** Reads a file from inside, so that a link cannot lead to the host. The path is like `cwd`. */
  read(path: string): Promise<Buffer | undefined>
  /** The guest path of one of Mergeproof's own source files, so that `node` in the box can run it with our dependencies. */
  guestPath(hostFile: string): string
  /**
   * Turns the guest paths in a text into those that commands must use, for a box that keeps them under `boxFolder`.
   * Arguments, variables and all that comes out are translated unasked. Input and written files are not, since they may be a user's text.
   */
  locate(text: string): string
  /** As in `Sandbox`. A command's `timeoutMs` is multiplied by it unasked; a caller's own timers are not. */
  slowdown: number
  close(): Promise<void>
  /** Only a clone has this. It removes the warm snapshot, so that the next clone comes from a new one. */
  forget?(): Promise<void>
}

/** What a warm snapshot is to hold, beyond its box's spec. */
export interface Warming {
  /** Stands for all that `heat` does. */
  key: string
  /**
   * Starts processes in the box that `open` gives. All that it does there is in every clone. False says that this kind of box is not worth saving,
   * and is remembered. Nothing is kept if it throws.
   */
  heat(open: () => Promise<Box>): Promise<boolean>
  signal?: AbortSignal
}

export interface Sandbox {
  name: string
  guarantees: readonly Guarantee[]
  /** How many times longer than usual work takes here, and so every deadline is. Default: 1. */
  slowdown?: number
  /** Stands for the name in cache keys, where boxes have a system of their own. It changes with that system, its size and its deadlines. */
  identity?: string
  /** Work is so slow here that a time-out says nothing about the code. */
  emulated?: boolean
  open(spec: BoxSpec): Promise<Box>
  /**
   * A copy of a box that was heated once and then saved, if it was worth saving. The spec may have no changes and no writable mount.
   * In the copy, `spawn` takes over the process that the same command started then, if that still runs.
   */
  clone?(spec: BoxSpec, warming: Warming): Promise<Box | undefined>
}

export interface SetUpOptions {
  onProgress?(text: string): void
  /** Builds again what could have come from the cache. */
  rebuild?: boolean
  signal?: AbortSignal
}

export interface Backend extends Sandbox {
  /** Builds what its boxes need. */
  setUp?(options: SetUpOptions): Promise<void>
  /** What the user should know of how it runs here, once it is set up. */
  notes?(): string[]
  /** What this machine plainly lacks, if anything. It starts nothing and builds nothing. */
  missing(): string | undefined
  /** What the user can do about a box that would not open on this machine. */
  remedy(problem: string): string
}

export interface SandboxStatus extends Pick<Sandbox, 'name' | 'guarantees'> {
  /** It is the one in use, and the only one that was tried. */
  chosen: boolean
  /** Why it cannot work, and what would mend that. */
  problem?: string
}
