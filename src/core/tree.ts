/** A read-only view of a repository's files. Paths are literal, relative to its root, with `/`. */
export interface FileTree {
  /** Regular files and symbolic links, sorted. */
  readonly paths: readonly string[]
  /** A link's content is its target, as in git: reading never follows it. */
  read(path: string): Buffer | undefined
  mode(path: string): FileMode | undefined
}

export type FileMode = 'file' | 'executable' | 'symlink'

/** One file's new state. A rename is a deletion plus a change with `renamedFrom`. */
export interface Change {
  path: string
  /** Null deletes the file. */
  content: Buffer | null
  mode: FileMode
  renamedFrom?: string
}

/** A file's text, BOM and line ends included. */
export function readText(tree: FileTree, path: string): string | undefined {
  return tree.read(path)?.toString('utf8')
}

export function withChanges(base: FileTree, changes: readonly Change[]): FileTree {
  const changed = new Map(changes.map((change) => [change.path, change]))
  let paths: string[] | undefined
  return {
    get paths() {
      return (paths ??= [...new Set([...base.paths, ...changed.keys()])].filter((path) => changed.get(path)?.content !== null).sort())
    },
    read: (path) => (changed.has(path) ? (changed.get(path)?.content ?? undefined) : base.read(path)),
    mode(path) {
      const change = changed.get(path)
      return change ? (change.content ? change.mode : undefined) : base.mode(path)
    },
  }
}

/** The net effect on `base` of several lists of changes, in order. */
export function mergeChanges(base: FileTree, ...lists: (readonly Change[])[]): Change[] {
  const merged = new Map<string, Change>()
  for (const change of lists.flat()) {
    const earlier = merged.get(change.renamedFrom ?? change.path)
    const renamedFrom = earlier?.renamedFrom ?? change.renamedFrom
    merged.set(change.path, renamedFrom ? { ...change, renamedFrom } : change)
  }
  return [...merged.values()].filter(({ path, content, mode }) => {
    const before = base.read(path)
    return before && content ? !before.equals(content) || base.mode(path) !== mode : Boolean(before ?? content)
  })
}

export function toChanges(files: Record<string, string>): Change[] {
  return Object.entries(files).map(([path, text]) => ({ path, content: Buffer.from(text), mode: 'file' }))
}

export const emptyTree: FileTree = { paths: [], read: () => undefined, mode: () => undefined }
