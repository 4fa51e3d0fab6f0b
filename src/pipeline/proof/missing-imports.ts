import { posix } from 'node:path'
import type { Diagnostic } from '../../core/diagnostic.ts'
import { isTestCode } from '../../core/paths.ts'
import type { Change } from '../../core/tree.ts'
import type { Graph } from '../../graph/types.ts'
import { parseFile } from '../../syntax/parse.ts'

/** The import that gives `path` this name, if exactly one file that it may use exports it. */
function importOf(graph: Graph, path: string, name: string): string | undefined {
  const { free = [], imports = [] } = graph.factsOf(path) ?? {}
  const sides = ['shared', graph.sideOf(path)]
  const [source, ...rivals] = graph.symbolsNamed(name).filter((symbol) => !isTestCode(symbol.path) && graph.factsOf(symbol.path)?.exports.has(name))
  if (!source || rivals.length > 0 || !sides.includes(graph.sideOf(source.path)) || !free.some((use) => use.name === name)) return undefined
  const extension = imports.map(({ specifier }) => /^\..*(\.[jt]s)$/.exec(specifier)?.[1]).find(Boolean) ?? ''
  const relative = posix.relative(posix.dirname(path), source.path).replace(/\.[jt]s$/, extension)
  return `import ${source.kind === 'type' ? 'type ' : ''}{ ${name} } from '${relative.startsWith('../') ? '' : './'}${relative}'`
}

/** The code with the imports that its type errors leave in no doubt, or undefined if there are none. It saves a call to a model. */
export function withMissingImports(graph: Graph, code: readonly Change[], diagnostics: readonly Diagnostic[]): Change[] | undefined {
  const mended = code.map((change) => {
    const { path, content } = change
    const names = diagnostics.flatMap((found) => (found.gate === 'types' && found.path === path && /^Cannot find name '([\w$]+)'/.exec(found.message)?.[1]) || [])
    const lines = [...new Set(names)].flatMap((name) => importOf(graph, path, name) ?? [])
    if (!content || lines.length === 0) return change
    const text = content.toString()
    const script = parseFile(path, text).scripts.at(-1)!
    const end = text.includes('\r\n') ? '\r\n' : '\n'
    const last = script.result.module.staticImports.at(-1)
    const at = script.offset + (last?.end ?? /^\uFEFF?(#!.*\r?\n|\r?\n)?/.exec(script.text)![0].length)
    return { ...change, content: Buffer.from(text.slice(0, at) + (last ? end + lines.join(end) : lines.join(end) + end + end) + text.slice(at)) }
  })
  return mended.some((change, index) => change !== code[index]) ? mended : undefined
}
