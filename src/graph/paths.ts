import { posix } from 'node:path'

/** Joins paths in a tree, whose root is ''. */
export function joinPaths(...parts: string[]): string {
  const path = posix.join(...parts).replace(/\/$/, '')
  return path === '.' ? '' : path
}

export const dirOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const isUnder = (dir: string, path: string): boolean => dir === '' || (path.startsWith(dir) && path[dir.length] === '/')

export const relativeTo = (dir: string, path: string): string => (dir === '' ? path : path.slice(dir.length + 1))

export const withoutExtension = (path: string): string => path.replace(/(\.d)?\.\w+$/, '')
