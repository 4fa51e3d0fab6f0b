import type { ProjectModel } from '../../core/project.ts'
import type { Finding } from '../findings.ts'
import { filesPerCommand } from '../tool-limits.ts'
import { folderOf, foldersFrom, type Sources, type Workbench } from '../workbench.ts'

export interface LintRun {
  /** How many of the files the linter looked at, rather than ignored. */
  checked: number
  findings: Finding[]
}

/** A tool that is set up in some folders, and serves the files below them. Paths are relative to the repository. */
export interface FileTool {
  name: string
  folders(sources: Sources): Set<string>
  /** Files that the tool may have something to say about. */
  accepts: RegExp
  /** Rewrites the files in the box. */
  fix?(bench: Workbench, dir: string, files: string[]): Promise<void>
}

export interface Linter extends FileTool {
  /** True if it cannot be pointed at files. */
  wholeTree?: boolean
  lint(bench: Workbench, dir: string, files: string[]): Promise<LintRun>
}

export const scriptFiles = /\.([cm]?[jt]sx?|vue)$/

/** The files that `tool` serves, in batches, each with the nearest folder in which it is set up. */
export function batchesFor(tool: FileTool, sources: Sources, files: readonly string[]): [dir: string, files: string[]][] {
  const folders = tool.folders(sources)
  const groups = Map.groupBy(files.filter((path) => tool.accepts.test(path)), (path) => foldersFrom(folderOf(path)).find((dir) => folders.has(dir)))
  return [...groups].flatMap(([dir, paths]) => {
    if (dir === undefined) return []
    return Array.from({ length: Math.ceil(paths.length / filesPerCommand) }, (_, at): [string, string[]] => [dir, paths.slice(at * filesPerCommand, (at + 1) * filesPerCommand)])
  })
}

export function foldersDeclaring({ manifests }: ProjectModel, name: string): Set<string> {
  return new Set(manifests.filter(({ dependencies }) => name in dependencies).map(({ dir }) => dir))
}

/** Scripts are read, never run: one may fix files or watch. */
export function someScriptSays({ manifests }: ProjectModel, dir: string, words: RegExp): boolean {
  return manifests.some((manifest) => foldersFrom(dir).includes(manifest.dir) && Object.values(manifest.scripts).some((script) => words.test(script)))
}
