import { isTestCode } from '../../core/paths.ts'
import { isFunction } from '../../graph/facts/ast.ts'
import type { Edge, Graph } from '../../graph/types.ts'
import { callsTo, conditionsOf } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { Source } from '../source.ts'
import type { Occurrence, Rule } from '../types.ts'

const idOf = ({ path, symbol }: Edge['to']): string => `${path}\0${symbol}`

const callsFrom = (graph: Graph, { path, symbol }: Edge['from']): Edge[] => graph.edgesFrom(path).filter(({ kind, from, to }) => kind === 'calls' && from.symbol === symbol && to.symbol)

/** The shortest way from the end of an edge back to its start. */
function cycleThrough(graph: Graph, first: Edge, counts: (edge: Edge) => boolean): Edge[] | undefined {
  const ways = new Map([[idOf(first.to), [first]]])
  for (const [id, way] of ways) {
    if (id === idOf(first.from)) return way
    for (const edge of callsFrom(graph, way.at(-1)!.to)) if (!ways.has(idOf(edge.to)) && counts(edge)) ways.set(idOf(edge.to), [...way, edge])
  }
  return undefined
}

/** True if the call happens whenever its caller runs. Recursion with a way out is sound, and so are Pinia stores that hold each other. */
function isCertain(graph: Graph, { from, to }: Edge): boolean {
  const { syntax } = new Source(graph, from.path)
  const caller = graph.symbolsIn(from.path).find(({ name }) => name === from.symbol)
  if (!caller || caller.kind === 'store') return false
  const depth = caller.kind === 'function' || /^use[A-Z]/.test(caller.name) ? 1 : 0
  return callsTo(syntax, to.symbol!).some((call) => {
    const offset = syntax.offsetOf(call)
    return caller.start <= offset && offset < caller.end && syntax.ancestorsOf(call).filter(isFunction).length <= depth && conditionsOf(syntax, call).length === 0
  })
}

function cyclesIn({ graph, path }: Source): Occurrence[] {
  if (isTestCode(path) || !graph.factsOf(path)?.exports.size || path.endsWith('.vue')) return []
  const certain = (edge: Edge) => isCertain(graph, edge)
  return graph.edgesFrom(path).flatMap((edge) => {
    if (edge.kind !== 'calls' || !edge.from.symbol || edge.from.symbol === 'default' || !edge.to.symbol || !certain(edge)) return []
    const cycle = cycleThrough(graph, edge, certain)
    if (!cycle?.some(({ auto }) => auto)) return []
    const names = cycle.map(({ from }) => from.symbol)
    const message = `These call each other without end, through auto-imports: ${[...names, names[0]].join(' → ')}. Move what they share into a function that calls neither.`
    return { code: 'call-cycle', key: names.toSorted().join(), line: edge.line, message }
  })
}

export const callCycles: Rule = ({ files }) => introduced(files, cyclesIn)
