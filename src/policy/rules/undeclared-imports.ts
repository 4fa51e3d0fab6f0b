import { isTestCode } from '../../core/paths.ts'
import { memoise } from '../../graph/facts/cache.ts'
import type { Graph } from '../../graph/types.ts'
import { introduced, withBystanders } from '../introduced.ts'
import { listNames } from '../names.ts'
import { declaredBy, declaredFor, filesMentioning, isBrought, typesPackageOf } from '../packages.ts'
import type { Rule } from '../types.ts'

function undeclaredIn(graph: Graph, path: string): { name: string; line: number }[] {
  let declared: Set<string> | undefined
  return (graph.factsOf(path)?.imports ?? []).flatMap(({ specifier, line, typeOnly }) => {
    const resolution = graph.resolveImport(path, specifier)
    if (resolution.kind !== 'package') return []
    const { name } = resolution
    declared ??= declaredFor(graph, path)
    const typesSuffice = (typeOnly || path.endsWith('.d.ts')) && declared.has(typesPackageOf(name))
    return declared.has(name) || typesSuffice || isBrought(declared, name) ? [] : { name, line }
  })
}

export const undeclaredImports: Rule = (patch) => {
  const { before, after, changes, run, toolPackages = [] } = patch
  const removed = changes.flatMap(({ path }) => {
    if (!/(^|\/)package\.json$/.test(path)) return []
    const kept = declaredBy(after.tree, path)
    return declaredBy(before.tree, path).filter((name) => !kept.includes(name))
  })
  // Where the base already leans on a package that comes with another, one more import of it breaks nothing.
  const isLeanedOn = memoise((name) => filesMentioning(before, [name]).some((path) => undeclaredIn(before, path).some((found) => found.name === name)))

  return introduced(withBystanders(patch, filesMentioning(after, removed)), ({ graph, path }) =>
    undeclaredIn(graph, path)
      .filter(({ name }) => !(isTestCode(path) && toolPackages.includes(name)) && !isLeanedOn(name))
      .map(({ name, line }) => {
        const existing = [...declaredFor(graph, path)].filter((other) => !other.startsWith('@types/')).sort()
        const advice = run ? 'Write the code without it, or use' : 'Add it to package.json, or use'
        return { code: 'undeclared-import', key: name, line, message: `The package "${name}" is not declared. ${advice} one that is: ${listNames(existing) || 'there are none'}.` }
      }),
  )
}
