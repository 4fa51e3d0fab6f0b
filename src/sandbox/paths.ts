/** The folders that lead to a relative path, outermost first. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

export function isWithin(paths: ReadonlySet<string>, path: string): boolean {
  return paths.has(path) || ancestorsOf(path).some((folder) => paths.has(folder))
}

/** The paths that lie inside no other. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths)
  return [...all].filter((path) => !ancestorsOf(path).some((folder) => all.has(folder)))
}

export function checkTreePath(path: string): string {
  if (path.includes('\0') || path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    throw new Error(`${JSON.stringify(path)} is not a plain path inside the repository.`)
  }
  return path
}
