import type { FactsOf } from './facts/cache.ts'
import type { Edge, Resolution } from './types.ts'

export interface Modules {
  factsOf: FactsOf
  resolveImport(from: string, specifier: string): Resolution
}

function localPath({ resolveImport }: Modules, from: string, specifier: string): string | undefined {
  const resolution = resolveImport(from, specifier)
  return resolution.kind === 'local' ? resolution.path : undefined
}

/** Where an exported name is declared, through any number of barrels. */
export function originOf(modules: Modules, path: string, name: string, seen = new Set<string>()): Edge['to'] | undefined {
  const facts = modules.factsOf(path)
  if (!facts || name === '*') return { path }
  if (seen.has(`${path}\0${name}`)) return undefined
  seen.add(`${path}\0${name}`)
  const follow = (specifier: string, imported: string) => {
    const next = localPath(modules, path, specifier)
    return next === undefined ? undefined : originOf(modules, next, imported, seen)
  }
  const entry = facts.exports.get(name)
  if (!entry) return name === 'default' ? undefined : facts.starExports.values().map((specifier) => follow(specifier, name)).find(Boolean)
  if (entry.specifier) return follow(entry.specifier, entry.name) ?? { path }
  for (const { specifier, names } of facts.imports) {
    const binding = names.find(({ local }) => local === entry.name)
    if (binding) return follow(specifier, binding.imported) ?? { path }
  }
  return { path, symbol: entry.name }
}

export function exportedNames(modules: Modules, path: string, seen = new Set<string>()): string[] {
  const facts = seen.has(path) ? undefined : modules.factsOf(path)
  if (!facts) return []
  seen.add(path)
  const starred = facts.starExports.flatMap((specifier) => localPath(modules, path, specifier) ?? []).flatMap((next) => exportedNames(modules, next, seen))
  return [...new Set([...facts.exports.keys(), ...starred.filter((name) => name !== 'default')])]
}
