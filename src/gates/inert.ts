import { randomUUID } from 'node:crypto'
import { posix } from 'node:path'
import { compileScript, parse } from '@vue/compiler-sfc'
import { isTestCode } from '../core/paths.ts'
import { type Change, readText } from '../core/tree.ts'
import { dependents } from '../graph/impact.ts'
import type { Graph } from '../graph/types.ts'
import { differsInTypesAlone } from '../toolchains/shape.ts'
import { typedMacro } from '../toolchains/vite/forget.ts'

const typeTest = /\.(test|spec)-d\.[cm]?tsx?$/
const rawImport = /[?&'"]raw\b/
/** Its metadata names the types of what it decorates. */
const decorator = /^[ \t]*@\w/m

/** Compiles components' scripts, in which Vue turns imported types into props and events. Vue follows only relative imports by itself. */
function scriptCompiler({ tree, factsOf, resolveImport }: Graph): (path: string) => string {
  // Vue remembers what it has read by file name.
  const root = `/${randomUUID()}/`
  function readFile(file: string): string | undefined {
    const path = file.slice(root.length)
    return (factsOf(path)?.imports ?? []).reduce((text, { specifier }) => {
      const target = resolveImport(path, specifier)
      if (target.kind !== 'local') return text
      const relative = JSON.stringify(`./${posix.relative(posix.dirname(path), target.path)}`)
      return text?.replaceAll(`"${specifier}"`, () => relative).replaceAll(`'${specifier}'`, () => relative)
    }, readText(tree, path))
  }
  const fs = { readFile, fileExists: (file: string) => tree.mode(file.slice(root.length)) !== undefined }
  return (path) => compileScript(parse(readFile(root + path)!, { filename: root + path, sourceMap: false }).descriptor, { id: path, fs, sourceMap: false }).content
}

/** The changed files that compile to what they did, and make no component compile to anything else. Nothing that runs can tell. */
export function inertPaths(before: Graph, after: Graph, changes: readonly Change[]): string[] {
  const changed = changes.map(({ path }) => path)
  const paths = changed.filter((path) => !isTestCode(path) && differsInTypesAlone(before, after, path))
  if (!paths.length || after.tree.paths.some((path) => typeTest.test(path))) return []
  const says = (pattern: RegExp, path: string) => pattern.test(readText(after.tree, path) ?? '')
  const users = [...dependents([after], paths)]
  const isReadAsText = paths.some((path) => after.edgesTo(path).some(({ from }) => says(rawImport, from.path)))
  if (isReadAsText || users.some((path) => !path.endsWith('.vue') && says(decorator, path))) return []
  const components = users.filter((path) => path.endsWith('.vue') && !changed.includes(path) && says(typedMacro, path))
  // Only the app's own compiler can follow `#imports`. Ours would say nothing, and take the prop's type for unknown.
  if (components.length && users.some((path) => after.factsOf(path)?.imports.some(({ specifier }) => specifier === '#imports'))) return []
  const [old, now] = [scriptCompiler(before), scriptCompiler(after)]
  try {
    return components.every((path) => old(path) === now(path)) ? paths : []
  } catch {
    // Such as props that a package declares.
    return []
  }
}
