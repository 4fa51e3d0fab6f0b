import { Refusal } from './errors.ts'

/** `.git`, and the spellings that some file system takes for it. */
const gitFolder = /^(\.git|git~\d+)[. ]*(:.*)?$/i
const maxNameBytes = 255

/** `a/b/c` lies in `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

function faultOf(path: string): string | undefined {
  const names = path.split('/')
  if (/^(\/|~\/|[a-z]:)/i.test(path)) return 'is absolute'
  if (/[\\\p{Cc}\p{Cf}]/u.test(path)) return 'has a backslash or an invisible character'
  if (names.includes('..')) return 'has ".." in it'
  if (names.some((name) => gitFolder.test(name))) return 'is inside .git'
  if (names.some((name) => name === '' || name === '.')) return 'has an empty part'
  return names.some((name) => Buffer.byteLength(name) > maxNameBytes) ? `has a name over ${maxNameBytes} bytes` : undefined
}

export function assertSafePath(path: string): void {
  const fault = faultOf(path)
  if (fault) throw new Refusal('unsafe-path', `This path ${fault}. Name a file of the repository from its root, with "/" between folders.`)
}
