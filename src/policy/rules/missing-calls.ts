import type { Edge, Graph } from '../../graph/types.ts'
import { maxHops } from '../limits.ts'
import { Source } from '../source.ts'
import { holds } from '../structure.ts'
import type { Finding, Rule } from '../types.ts'

/** A guard counts when it is called by way of another function too. */
function callsThrough(graph: Graph, { path, symbol }: Edge['from'], name: string, hops: number): boolean {
  const facts = graph.factsOf(path)
  const isInside = (holder: string | undefined) => symbol === undefined || holder === symbol
  if (facts && [...facts.bound, ...facts.free].some((use) => use.role === 'call' && use.name === name && isInside(use.symbol))) return true
  return hops > 0 && graph.edgesFrom(path).some(({ kind, from, to }) => kind === 'calls' && isInside(from.symbol) && to.symbol && callsThrough(graph, to, name, hops - 1))
}

/** The plan's security invariants. These are demanded of the file, whatever the base had. */
export const missingCalls: Rule = ({ run, after }) =>
  (run?.plan.targets ?? []).flatMap(({ path, mustCall }) => {
    if (mustCall.length === 0 || !new Source(after, path).isCode || !after.tree.mode(path)) return []
    const names = mustCall.flatMap((entry) => /^\s*(?:await\s+)?([\w$.]+)\s*(?:\(|$)/.exec(entry)?.[1] ?? [])
    return names
      .filter((name) => !holds(after.tree, { criterion: '', path, relation: 'calls', name, present: true }) && !callsThrough(after, { path }, name, maxHops / 2))
      .map((name): Finding => ({ code: 'missing-call', path, line: null, message: `The plan requires this file to call \`${name}\`. Call it before the work that it guards.` }))
  })
