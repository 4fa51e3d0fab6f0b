import { existsSync, readFileSync } from 'node:fs'

/** A component or an auto-import of the repository's own. */
export interface GlobalName {
  name: string
  file: string
}

/** A template may write `UserCard` as `user-card`. */
const plain = (text: string) => text.toLowerCase().replaceAll('-', '')

const source = /\.(vue|[cm]?[jt]sx?)$/

/** Runs in the box: those of `files` that may compile to something else now that `changed` were written. All, unless the names account for each of those. */
export function usersOfChangedNames(before: GlobalName[], after: GlobalName[], changed: string[], files: string[]): string[] {
  const named = new Set([...before, ...after].map(({ file }) => file))
  if (!changed.every((file) => named.has(file))) return files
  const words = [...before, ...after].filter(({ file }) => changed.includes(file)).map(({ name }) => plain(name))
  const mentions = (text: string) => words.some((word) => text.includes(word))
  return files.filter((file) => !source.test(file) || !existsSync(file) || mentions(plain(readFileSync(file, 'utf8'))))
}
