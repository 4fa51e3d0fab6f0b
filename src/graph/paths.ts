import { posix } from 'node:path'

/** Joins paths in a tree, whose root is ''. */
export function joinPaths(...parts: string[]): string {
  const path = posix.join(...parts).replace(/\/$/, '')
  return path === '.' ? '' : path
}

export const dirOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const isUnder = (dir: string, path: string): boolean => dir === '' || (path.startsWith(dir) && path[dir.length] === '/')

/** The paths below `dir`, among sorted paths. They stand together, and `0` is the character after `/`. */
export function pathsUnder(paths: readonly string[], dir: string): readonly string[] {
  return dir === '' ? paths : paths.slice(placeOf(paths, `${dir}/`), placeOf(paths, `${dir}0`))
}

function placeOf(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (sorted[middle]! < text) low = middle + 1
    else high = middle
  }
  return low
}

export const relativeTo = (dir: string, path: string): string => (dir === '' ? path : path.slice(dir.length + 1))

export const withoutExtension = (path: string): string => path.replace(/(\.d)?\.\w+$/, '')
