import type { Node } from 'oxc-parser'
import { calleeOf, isFunction } from '../../graph/facts/ast.ts'
import { catcherOf, contains, isDead, memberName, rethrows } from '../flow.ts'
import { maxHops } from '../limits.ts'
import { Source } from '../source.ts'
import { callsOf, holds } from '../structure.ts'
import type { Syntax } from '../syntax.ts'
import type { Finding, Rule } from '../types.ts'

/** The file and the function that a name stands for. Undefined for a package's. */
function definitionOf(source: Source, name: string): { source: Source; body: Node } | undefined {
  const { graph, path } = source
  const edge = graph.edgesFrom(path).find(({ kind, to }) => kind === 'calls' && to.symbol === name)
  const home = edge ? new Source(graph, edge.to.path) : source
  const body = home.syntax.valueOf(name)
  return body && isFunction(body) ? { source: home, body } : undefined
}

/** A `try` that holds the work too skips it when the guard fails. One that holds only the guard lets it go on. */
function isCaughtAlone(syntax: Syntax, call: Node): boolean {
  const catcher = catcherOf(syntax, call)
  const attempt = catcher && syntax.parentOf(catcher)
  return attempt?.type === 'TryStatement' && attempt.block.body.length === 1 && !rethrows(syntax, catcher!) && !/\breturn\b/.test(syntax.textOf(attempt))
}

/** False if the work goes on whatever the call says: it never runs, its failure is dropped, or nobody waits for it. */
function canStop(source: Source, call: Node): boolean {
  const { syntax } = source
  const [parent, outer] = syntax.ancestorsOf(call)
  const isSwallowed = memberName(parent) === 'catch' && outer?.type === 'CallExpression' && outer.arguments.some((handler) => isFunction(handler) && !rethrows(syntax, handler))
  const isDropped = (parent?.type === 'ExpressionStatement' && syntax.blockOf(call) !== 'template') || (parent?.type === 'UnaryExpression' && parent.operator === 'void')
  const body = isDropped && definitionOf(source, calleeOf(call) ?? '')?.body
  return !isDead(syntax, call) && !isSwallowed && !isCaughtAlone(syntax, call) && !(body && 'async' in body && body.async)
}

/** A guard counts when it is called by way of another function too. */
function guards(source: Source, name: string, hops: number, within?: Node): boolean {
  const counts = (call: Node) => (!within || contains(within, call)) && canStop(source, call)
  if (callsOf(source.syntax, name).some(counts)) return true
  return hops > 0 && source.syntax.all('CallExpression').filter(counts).some((call) => {
    const next = definitionOf(source, calleeOf(call) ?? '')
    return next && guards(next.source, name, hops - 1, next.body)
  })
}

/** The plan's security invariants. These are demanded of the file, whatever the base had. */
export const missingCalls: Rule = ({ run, after }) =>
  (run?.plan.targets ?? []).flatMap(({ path, action, mustCall }): Finding[] => {
    if (mustCall.length === 0 || action === 'delete') return []
    if (!after.tree.mode(path)) return [{ code: 'missing-call', path, line: null, message: `The plan requires this file, at exactly this path, to call ${mustCall.join(' and ')}. There is no such file.` }]
    const source = new Source(after, path)
    if (!source.isCode) return []
    const isHandler = (name: string) => callsOf(source.syntax, name).length === 0 && holds(after.tree, { criterion: '', path, relation: 'calls', name, present: true })
    return mustCall
      .flatMap((entry) => /^\s*(?:await\s+)?([\w$.]+)\s*(?:\(|$)/.exec(entry)?.[1] ?? [])
      .filter((name) => !guards(source, name, maxHops / 2) && !isHandler(name))
      .map((name): Finding => ({ code: 'missing-call', path, line: null, message: `The plan requires this file to call \`${name}\`. Call it before the work that it guards, await it, and let its failure through.` }))
  })
