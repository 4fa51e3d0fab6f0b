import type { FileMode, FileTree } from '../core/tree.ts'
import { placeBlock } from './block.ts'
import { Refusal } from './errors.ts'
import { isBlank } from './indent.ts'
import { assertSafePath, foldersOf } from './paths.ts'
import type { Block, Edit } from './reply.ts'
import { countBreaks, TextFile } from './text-file.ts'

export interface DraftFile {
  /** Its path in the tree. Absent if the reply created it. */
  origin?: string
  mode: FileMode
  /** Absent until a block touches it, so that a file in any encoding can be renamed. */
  edited?: TextFile
  replacedLines: number
}

/** A tree with a reply's edits so far. The tree itself is only read. */
export class Draft {
  /** Null for a path that was deleted or renamed away. */
  readonly files = new Map<string, DraftFile | null>()
  readonly #tree: FileTree
  readonly #newFolders = new Set<string>()
  #oldFolders?: Set<string>

  constructor(tree: FileTree) {
    this.#tree = tree
  }

  apply(edit: Edit): void {
    const file = this.#open(edit.path)
    if (edit.kind === 'block' && edit.node === undefined && edit.search.every(isBlank)) return this.#create(edit, file)
    if (!file) throw new Refusal('file-not-found', `There is no such file.${this.#hint(edit)}`)
    if (edit.kind === 'block') return this.#edit(edit, file)
    if (edit.kind === 'rename') {
      if (this.#open(edit.to)) throw new Refusal('file-exists', `It cannot be renamed to ${edit.to}, which exists.`)
      this.#add(edit.to, file)
    }
    this.files.set(edit.path, null)
  }

  #find(path: string): DraftFile | undefined {
    if (this.files.has(path)) return this.files.get(path) ?? undefined
    const mode = this.#tree.mode(path)
    return mode && { origin: path, mode, replacedLines: 0 }
  }

  #open(path: string): DraftFile | undefined {
    assertSafePath(path)
    const link = [...foldersOf(path), path].find((part) => this.#find(part)?.mode === 'symlink')
    if (link) throw new Refusal('symlink', `${link} is a symbolic link. Edits neither follow nor change links: name the real file.`)
    return this.#find(path)
  }

  #hint({ kind, path }: Edit): string {
    const name = `/${path.split('/').at(-1)}`.toLowerCase()
    const namesakes = this.#tree.paths.filter((other) => `/${other.toLowerCase()}`.endsWith(name) && this.#find(other))
    if (namesakes.length > 0) return ` Did you mean ${namesakes.slice(0, 3).join(' or ')}?`
    return kind === 'block' ? ' To create it, leave SEARCH empty and give no NODE.' : ''
  }

  #add(path: string, file: DraftFile): void {
    const folders = foldersOf(path)
    const blocker = folders.find((folder) => this.#find(folder))
    if (blocker) throw new Refusal('file-exists', `${blocker} is a file, so ${path} cannot be inside it.`)
    this.#oldFolders ??= new Set(this.#tree.paths.flatMap(foldersOf))
    if (this.#oldFolders.has(path) || this.#newFolders.has(path)) throw new Refusal('file-exists', `${path} is a folder.`)
    for (const folder of folders) this.#newFolders.add(folder)
    this.files.set(path, file)
  }

  #textOf(file: DraftFile): TextFile {
    return (file.edited ??= new TextFile(this.#tree.read(file.origin!)!))
  }

  #create({ path, replace }: Block, existing?: DraftFile): void {
    if (existing && !isBlank(this.#textOf(existing).text)) {
      throw new Refusal('file-exists', 'An empty SEARCH creates a file, and this one exists. Quote the lines to change.')
    }
    const edited = new TextFile(Buffer.from(replace.map((line) => `${line}\n`).join('')))
    this.#add(path, { mode: this.#tree.mode(path) ?? 'file', replacedLines: 0, ...existing, edited })
  }

  #edit(block: Block, file: DraftFile): void {
    const edited = this.#textOf(file)
    const splice = placeBlock(edited.text, block)
    file.replacedLines += countBreaks(edited.text.slice(splice.start, splice.end).trim()) + 1
    edited.splice(splice)
    this.files.set(block.path, file)
  }
}
