import { isPython, isTestCode } from '../../core/paths.ts'
import { isManifestOf } from '../../core/project.ts'
import { memoise } from '../../graph/facts/cache.ts'
import type { Graph } from '../../graph/types.ts'
import { allOf, lineOf } from '../../syntax/python/parse.ts'
import { readDistributions } from '../../workspace/python/installed.ts'
import { introduced, withBystanders } from '../introduced.ts'
import { listNames } from '../names.ts'
import { Source } from '../source.ts'
import type { Rule } from '../types.ts'
import { rootOf } from './source.ts'

/** For a package that is declared but not installed, such as an extra's. An installed one says itself what it provides. */
const wellKnown: Record<string, string> = {
  'attrs': 'attr', 'beautifulsoup4': 'bs4', 'djangorestframework': 'rest_framework', 'opencv-python': 'cv2', 'opencv-python-headless': 'cv2', 'pillow': 'PIL',
  'protobuf': 'google', 'pycryptodome': 'Crypto', 'pyopenssl': 'OpenSSL', 'scikit-image': 'skimage', 'scikit-learn': 'sklearn', 'setuptools': 'pkg_resources',
}

function guessedModules(name: string): string[] {
  return [name, name.replace(/^(python-|py)|-(python|binary)$/g, ''), name.split('-')[0]!, wellKnown[name] ?? name].map((guess) => guess.replaceAll('-', '_'))
}

function importable({ project, installedDir }: Graph): Set<string> {
  const installed = installedDir === undefined ? undefined : readDistributions(installedDir)
  const modulesOf = (name: string, own = installed?.get(name)?.modules) => (own?.length ? own : guessedModules(name))
  return new Set([...Object.keys(project.dependencies).flatMap((name) => modulesOf(name)), ...project.manifests.flatMap(({ name }) => name?.replaceAll('-', '_') ?? [])])
}

/** The lines of imports that the code can do without. */
function optionalLines(source: Source): number[] {
  const attempts = allOf(rootOf(source), 'try_statement').filter((node) => /^\s*except\b.*\b(Import|ModuleNotFound)Error\b/m.test(node.text()))
  return attempts.flatMap((node) => allOf(node.child(2)!, 'import_statement', 'import_from_statement')).map(lineOf)
}

export const undeclaredImports: Rule = (patch) => {
  const { before, after, changes, run, toolPackages = [] } = patch
  const allowed = new Map([before, after].map((graph) => [graph, importable(graph)]))
  function undeclaredIn(source: Source): { name: string; line: number }[] {
    const { graph, path } = source
    const found = (graph.factsOf(path)?.imports ?? []).flatMap(({ specifier, line, typeOnly }) => {
      // Type checkers have this one built in.
      if (typeOnly && specifier === 'typing_extensions') return []
      const resolution = graph.resolveImport(path, specifier)
      return resolution.kind === 'package' && !allowed.get(graph)!.has(resolution.name) && !(isTestCode(path) && toolPackages.includes(resolution.name)) ? { name: resolution.name, line } : []
    })
    // A model that invents a package may well guard its import too.
    return run || found.length === 0 ? found : found.filter(({ line }) => !optionalLines(source).includes(line))
  }
  const mentioning = ({ tree }: Graph, names: string[]) => tree.paths.filter((path) => isPython(path) && names.some((name) => tree.read(path)!.includes(name)))
  // Where the base already leans on a package that comes with another, one more import of it breaks nothing.
  const isLeanedOn = memoise((name) => mentioning(before, [name]).some((path) => undeclaredIn(new Source(before, path)).some((found) => found.name === name)))
  const removed = changes.some(({ path }) => isManifestOf(after.project, path)) ? [...allowed.get(before)!.difference(allowed.get(after)!)] : []
  const advice = run ? 'Write the code without it, or use' : 'Declare its package, or use'
  const message = (name: string) => `No declared package provides "${name}". ${advice} one that is declared: ${listNames(Object.keys(after.project.dependencies).sort()) || 'there are none'}.`
  return introduced(withBystanders(patch, mentioning(after, removed)), (source) =>
    undeclaredIn(source).filter(({ name }) => !isLeanedOn(name) && name !== 'setuptools').map(({ name, line }) => ({ code: 'undeclared-import', key: name, line, message: message(name) })),
  )
}
