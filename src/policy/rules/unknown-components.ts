import { posix } from 'node:path'
import { kebabCase } from 'scule'
import { isManifest, isTestCode } from '../../core/paths.ts'
import { stringOf } from '../../graph/facts/ast.ts'
import { memoise } from '../../graph/facts/cache.ts'
import { componentName } from '../../graph/facts/template.ts'
import type { Graph } from '../../graph/types.ts'
import { memberName } from '../flow.ts'
import { introduced, withBystanders } from '../introduced.ts'
import { suggest } from '../names.ts'
import { filesMentioning } from '../packages.ts'
import { isToolConfig, layerOf, nuxtConfigsOf } from '../places.ts'
import { Source } from '../source.ts'
import type { Patch, Rule } from '../types.ts'

const builtIn = new Set(['Component', 'KeepAlive', 'Slot', 'Suspense', 'Teleport', 'Template', 'Transition', 'TransitionGroup', 'RouterLink', 'RouterView', 'I18nT', 'I18nD', 'I18nN'])

const spellings = (name: string): string[] => [name, kebabCase(name)]

function isListed(graph: Graph, path: string, name: string): boolean {
  return graph.appOf(path).components.some((component) => component.name === name || `Lazy${component.name}` === name)
}

function unlistedIn(graph: Graph, path: string): { name: string; line: number }[] {
  const own = componentName(posix.basename(path).split('.')[0]!)
  return (graph.factsOf(path)?.tags ?? []).filter(({ name, local }) => !local && !name.includes('.') && name !== own && !builtIn.has(name) && !isListed(graph, path, name))
}

/** True if code registers the name at run time, may do so through a library, or may have declared it a custom element. */
function mayBeRegistered(graph: Graph, name: string, tags: string[]): boolean {
  const sources = filesMentioning(graph, ['.component(', 'vueApp', 'isCustomElement']).filter((path) => !isTestCode(path))
  return sources.some((path) => {
    const { syntax } = new Source(graph, path)
    if (syntax.named('isCustomElement').length > 0 && tags.some((tag) => /^[a-z]/.test(tag) && componentName(tag) === name)) return true
    return syntax.all('CallExpression').some(({ callee, arguments: [first] }) => {
      if (memberName(callee) === 'component') return componentName(stringOf(first) ?? name) === name
      return memberName(callee) === 'use' && syntax.textOf(callee).includes('vueApp') && !isNearMiss(graph, path, name)
    })
  })
}

/** The repository has a file of that name, so a library's component was not meant. */
const isNearMiss = (graph: Graph, path: string, name: string): boolean =>
  graph.tree.paths.some((other) => other !== path && other.endsWith('.vue') && componentName(posix.basename(other, '.vue')) === name)

/** The list of what modules provide is the install's, and a patch to the set-up may have outdated it. */
const changesSetUp = ({ changes }: Patch): boolean => changes.some(({ path }) => isManifest(path) || isToolConfig(path) || /(^|\/)modules\//.test(path))

export const unknownComponents: Rule = (patch) => {
  const { before, after, files } = patch
  const removed = files.flatMap(({ before: old }) => (old && !after.tree.mode(old.path) ? before.appOf(old.path).components.filter(({ path }) => path === old.path) : []))
  const removedNames = removed.map(({ name }) => name)
  // A tag that the base already uses without a known source is provided in a way that the graph cannot see.
  const isLeanedOn = memoise((name) => filesMentioning(before, spellings(name)).some((path) => unlistedIn(before, path).some((tag) => tag.name === name)))

  function isMissing({ graph, path, syntax }: Source, name: string): boolean {
    const certain = nuxtConfigsOf(graph, path).length > 0 ? graph.appOf(path).complete && !changesSetUp(patch) : isNearMiss(graph, path, name)
    if (removedNames.includes(name.replace(/^Lazy/, '')) && !changesSetUp(patch)) return true
    return certain && !isLeanedOn(name) && !mayBeRegistered(graph, name, syntax.elements.map(({ tag }) => tag))
  }

  return introduced(withBystanders(patch, filesMentioning(after, removedNames.flatMap(spellings))), (source) => {
    const { graph, path } = source
    if (isTestCode(path) || layerOf(graph, path) === undefined) return []
    return unlistedIn(graph, path)
      .filter(({ name }) => graph === before || isMissing(source, name))
      .map(({ name, line }) => {
        const known = graph.appOf(path).components.map((component) => component.name)
        return { code: 'unknown-component', key: name, line, message: `There is no component <${name}> here. Use one that exists, import it, or create it.${suggest(name, known)}` }
      })
  })
}
