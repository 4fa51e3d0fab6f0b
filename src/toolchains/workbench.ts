import { existsSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { ProjectModel } from '../core/project.ts'
import type { FileTree } from '../core/tree.ts'
import { type Box, type CommandResult, guestRoot } from '../sandbox/types.ts'
import { maxCauseCharacters } from './tool-limits.ts'

/** A tree and what is known about it without running anything. */
export interface Sources {
  tree: FileTree
  project: ProjectModel
}

/** What a tool's adapter works with: a box that holds `tree`. */
export interface Workbench extends Sources {
  box: Box
  installedDir: string
  /** The tree's `Shape.layout`. */
  layout: string
  /** False if a set-up step failed, so that what it generates may be missing. */
  setUpWell: boolean
  /** The browser that the box can run, for tests that need one. */
  chromium?: string
}

/** A tool ended without a result. That is never a finding about the code, unless the tool works on the base. */
export class Crash extends Error {}

export function crashOf(tool: string, { code, cap, stdout, stderr }: CommandResult): Crash {
  const output = stripVTControlCharacters(stderr.trim() || stdout).replace(/^\s+at .*\n?/gm, '').trim()
  const end = cap ? `was stopped at its ${cap} limit` : `ended with ${code === null ? 'a signal' : `exit code ${code}`}`
  return new Crash(`${tool} ${end}${output && `: ${output.slice(-maxCauseCharacters)}`}`)
}

export const guestPathOf = (...parts: string[]): string => posix.join(guestRoot, ...parts)

/** A path that a tool printed while running in `dir`, relative to the repository. */
export const repoPathOf = (dir: string, printed: string): string => posix.relative(guestRoot, posix.resolve(guestRoot, dir, printed))

/** `dir` and the folders above it, nearest first, ending with ''. */
export function foldersFrom(dir: string): string[] {
  return dir ? [dir, ...foldersFrom(folderOf(dir))] : ['']
}

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const isInside = (dir: string, path: string): boolean => !dir || path.startsWith(`${dir}/`)

/** The folders that hold a file whose name matches. */
export function foldersWith(tree: FileTree, name: RegExp): Set<string> {
  return new Set(tree.paths.filter((path) => name.test(posix.basename(path))).map(folderOf))
}

/** Whether the package in `dir`, or one above it, declares `name`. */
export function declares({ manifests, root, dependencies }: ProjectModel, dir: string, name: string): boolean {
  const folders = foldersFrom(dir)
  return (dir === root && name in dependencies) || manifests.some((manifest) => folders.includes(manifest.dir) && name in manifest.dependencies)
}

/** An installed package as code in `dir` finds it. `path` is its folder in a box. */
export function findInstalled(installedDir: string, dir: string, name: string): { path: string; version: string; bin(command: string): string } | undefined {
  const path = foldersFrom(dir).map((folder) => posix.join(folder, 'node_modules', name)).find((place) => existsSync(join(installedDir, place, 'package.json')))
  if (!path) return undefined
  const { version, bin } = JSON.parse(readFileSync(join(installedDir, path, 'package.json'), 'utf8')) as { version: string; bin?: string | Record<string, string> }
  return { path: guestPathOf(path), version, bin: (command) => guestPathOf(path, (typeof bin === 'string' ? bin : bin?.[command]) ?? command) }
}

export function requireInstalled({ installedDir }: Pick<Workbench, 'installedDir'>, dir: string, name: string) {
  const found = findInstalled(installedDir, dir, name)
  if (!found) throw new Crash(`${name} is not installed in ${dir || "the repository's root"}`)
  return found
}
