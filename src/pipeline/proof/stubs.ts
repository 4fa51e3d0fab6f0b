import { isPython } from '../../core/paths.ts'
import { type Change, type FileTree, readText, toChanges } from '../../core/tree.ts'
import { isParseable, parseFile } from '../../syntax/parse.ts'
import { pythonExports, pythonStub } from './python.ts'

/** A value that can be called, read and awaited without throwing, so that a test gets as far as its assertions. */
const inert = `const mergeproofStub = new Proxy(function () {}, {
  get: (_, key) => key === Symbol.toPrimitive ? () => '' : key === Symbol.iterator ? function* () {}
    : typeof key === 'symbol' || /^(then|toJSON|asymmetricMatch|__v.*)$/.test(key) ? undefined : mergeproofStub,
  set: () => true,
  apply: () => mergeproofStub,
  construct: () => mergeproofStub,
})`

const isScript = (path: string) => isParseable(path) && !path.endsWith('.vue')

/** A framework loads these by their names, and may refuse to start on a stand-in. */
const isSettings = (path: string) => /\.(config|options)\.[cm]?[jt]s$/.test(path)

/** `unknown` for a file that is not a script, or that passes on another's exports. */
export function exportsOf(tree: FileTree, path: string): string[] | 'unknown' {
  if (isPython(path)) return pythonExports(path, readText(tree, path) ?? '')
  if (!isScript(path)) return 'unknown'
  const entries = parseFile(path, readText(tree, path) ?? '').scripts.flatMap(({ result }) => result.module.staticExports.flatMap((statement) => statement.entries))
  const kinds: string[] = entries.map(({ exportName }) => exportName.kind)
  return kinds.includes('None') ? 'unknown' : entries.map(({ exportName }) => exportName.name ?? 'default')
}

function stubText(base: FileTree, { path, exports }: { path: string; exports: string[] }): string | undefined {
  const before = readText(base, path)
  if (isPython(path)) return pythonStub(path, before, exports)
  if (!isScript(path)) return before === undefined ? (path.endsWith('.vue') ? '<template><div /></template>\n' : path.endsWith('.json') ? '{}\n' : '') : undefined
  const present = exportsOf(base, path)
  const names = [...new Set(exports)].filter((name) => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) && name !== 'default' && !present.includes(name))
  // Exported under an alias, since a patched file may have a private declaration of the same name.
  const named = names.length > 0 ? `\n${inert}\nexport { ${names.map((name) => `mergeproofStub as ${name}`).join(', ')} }\n` : ''
  if (before !== undefined) return named && present !== 'unknown' ? before + named : undefined
  return named || (isSettings(path) ? undefined : 'export default () => {}\n')
}

/** Stand-ins that let tests import what the plan will add, and that do nothing. */
export function stubsFor(base: FileTree, files: readonly { path: string; exports: string[] }[]): Change[] {
  return files.flatMap((file) => {
    const text = stubText(base, file)
    return text === undefined ? [] : toChanges({ [file.path]: text })
  })
}
