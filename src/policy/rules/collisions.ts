import { originOf } from '../../graph/exports.ts'
import type { AutoImport, Graph } from '../../graph/types.ts'
import { introduced } from '../introduced.ts'
import { layerOf } from '../places.ts'
import type { Source } from '../source.ts'
import type { Occurrence, Rule } from '../types.ts'

function declarationOf(graph: Graph, { name, path, exported = name }: AutoImport) {
  const origin = path === undefined ? undefined : originOf(graph, path, exported)
  const symbol = origin && graph.symbolsIn(origin.path).find((other) => other.name === origin.symbol)
  return { path: origin?.path, symbol, isType: symbol?.kind === 'type' }
}

function namesTaken({ graph, path }: Source): Occurrence[] {
  const { autoImports } = graph.appOf(path)
  return autoImports
    .filter((entry) => entry.path === path)
    .flatMap((entry) => {
      const own = declarationOf(graph, entry)
      const rival = autoImports.find((other) => {
        if (other.name !== entry.name || other.path === path || !(other.side === entry.side || other.side === 'shared' || entry.side === 'shared')) return false
        // A file may pass on the framework's own function, and an app may override its layer.
        if (other.path === undefined) return own.symbol !== undefined && !own.isType
        const theirs = declarationOf(graph, other)
        return layerOf(graph, other.path) === layerOf(graph, path) && theirs.path !== own.path && theirs.isType === own.isType
      })
      if (!rival) return []
      const message = `\`${entry.name}\` is already auto-imported from ${rival.path ?? 'the framework or a module'}, and one would silently replace the other. Use that one, or choose another name.`
      return { code: 'auto-import-collision', key: entry.name, line: (own.path === path && own.symbol?.line) || 1, message }
    })
}

function tagsTaken({ graph, path }: Source): Occurrence[] {
  const { components } = graph.appOf(path)
  const modeOf = (file: string) => /\.(client|server)\./.exec(file)?.[1]
  const name = components.find((component) => component.path === path)?.name
  const rival = name && components.find(({ name: other, path: file }) => other === name && file && file !== path && modeOf(file) === modeOf(path) && layerOf(graph, file) === layerOf(graph, path))
  return rival ? [{ code: 'auto-import-collision', key: name, line: 1, message: `${rival.path} is also the component <${name}>, and only one can be rendered. Give this file another name.` }] : []
}

export const collisions: Rule = ({ files }) => introduced(files, (source) => (source.isCode ? [...namesTaken(source), ...tagsTaken(source)] : []))
