import type { CallExpression, Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import { isFunction, unwrap, walk } from '../../graph/facts/ast.ts'
import { catcherOf, conditionsOf, isDead, rethrows } from '../flow.ts'
import { type Source, squeeze } from '../source.ts'
import type { Syntax } from '../syntax.ts'
import { chainOf, isChainEnd } from './cases.ts'

/** How much an assertion pins down. */
export const strengths = { nothing: 0, existence: 1, part: 2, exact: 3 } as const

export interface Assertion {
  node: Node
  text: string
  subject: string
  strength: number
  /** A helper from another file, which may hold any number of assertions. */
  opaque?: boolean
  /** It only runs under a condition. */
  conditional?: boolean
}

const existence = /^(toBeDefined|toBeTruthy|toBeFalsy|toBeTypeOf|toBeInstanceOf|instance[oO]f|an?|ok|exist|assert)$/
const part = /^(toContain|toContainEqual|toContainText|toMatch|toMatchObject|toHaveProperty|toHaveLength|toBe(Greater|Less)Than(OrEqual)?|toBeCloseTo|toBeOneOf|match|include|contain)$/
const needsArgument = /^(toThrow|toThrowError|toHaveBeenCalled|toBeCalled)$/
const asserter = /^(expect|assert|should|verify|check)([A-Z]|$)|^(get|find)(All)?By[A-Z]|^waitFor(?!Timeout)[A-Z]/

function subjectOf(end: Node, isExpect: boolean): Node | undefined {
  let first: CallExpression | undefined
  for (let at = end; at.type === 'CallExpression' || at.type === 'MemberExpression'; at = unwrap(at.type === 'CallExpression' ? at.callee : at.object)) {
    if (at.type === 'CallExpression' && (isExpect || !first)) first = at
  }
  return first?.arguments[0]
}

function strengthOf(syntax: Syntax, end: Node, names: string[], subject: Node | undefined): number {
  const matcher = names.at(-1)!
  const expected = end.type === 'CallExpression' && names[0] === 'expect' ? end.arguments.map((argument) => squeeze(syntax.textOf(argument))).join() : ''
  const isVacuous = !subject || subject.type === 'Literal' || squeeze(syntax.textOf(subject)) === expected
  if (isVacuous || (names[0] === 'expect' && (names.length === 1 || (end.type !== 'CallExpression' && /^to[A-Z]/.test(matcher))))) return strengths.nothing
  if (names.includes('not')) return /^(toBe|toEqual|toStrictEqual|toBeNull|toBeUndefined|toThrow)$/.test(matcher) ? strengths.existence : strengths.part
  if (existence.test(matcher) || /^expect\.any(thing)?\(/.test(expected)) return strengths.existence
  if (part.test(matcher) || /expect\.(any|\w+Containing|stringMatching)/.test(expected)) return strengths.part
  return needsArgument.test(matcher) && !expected ? strengths.part : strengths.exact
}

/** It never runs, or its failure is caught and dropped. */
function cannotFail(syntax: Syntax, node: Node): boolean {
  const catcher = catcherOf(syntax, node)
  return (catcher !== undefined && !rethrows(syntax, catcher)) || isDead(syntax, node)
}

function isTestHelper({ graph, path }: Source, name: string): boolean {
  const fact = graph.factsOf(path)?.imports.find(({ names }) => names.some(({ local }) => local === name))
  const target = fact && graph.resolveImport(path, fact.specifier)
  return target?.kind === 'local' && isTestCode(target.path) && (graph.factsOf(target.path)?.imports.some(({ names }) => names.some(({ local }) => /^(expect|assert)$/.test(local))) ?? false)
}

/** The assertions in a test's body, and in the file's own functions that it calls. */
export function assertionsIn(source: Source, body: Node | undefined, open = new Set<Node>()): Assertion[] {
  if (!body || open.has(body)) return []
  open.add(body)
  const { syntax } = source
  const found: Assertion[] = []
  walk(body, (node) => {
    if ((node.type !== 'CallExpression' && node.type !== 'MemberExpression') || !isChainEnd(syntax, node)) return
    const chain = chainOf(node).names
    const names = /^(expect|assert)$/.test(chain[1] ?? '') ? chain.slice(1) : chain
    const [first = '', second = ''] = names
    const text = squeeze(syntax.textOf(node))
    if (first === 'assert' || (first === 'expect' && /^(|to\w*|not|resolves|rejects|soft|poll|element)$/.test(second))) {
      const subject = subjectOf(node, first === 'expect')
      const strength = cannotFail(syntax, node) ? strengths.nothing : strengthOf(syntax, node, names, subject)
      const conditional = conditionsOf(syntax, node).some((condition) => syntax.parentOf(condition)?.type === 'IfStatement' && !/\bthrow\b/.test(syntax.textOf(syntax.parentOf(condition)!)))
      return void found.push({ node, text, subject: subject ? squeeze(syntax.textOf(subject)) : '', strength, conditional })
    }
    if (node.type !== 'CallExpression') return
    const helper = syntax.valueOf(first)
    if (helper && isFunction(helper)) found.push(...assertionsIn(source, helper, open).map((inner) => ({ ...inner, opaque: true })))
    else if (isTestHelper(source, first) || /^(expect|assert)[A-Z]/.test(first)) found.push({ node, text, subject: '', strength: strengths.exact, opaque: true })
    else if (first === 'cy' && names.some((name) => /^(should|contains|wait)$/.test(name))) found.push({ node, text, subject: text, strength: strengths.existence, opaque: true })
    else if (names.slice(1).some((name) => asserter.test(name)) || /^(get|find)(All)?By/.test(first)) found.push({ node, text, subject: text, strength: strengths.existence })
  })
  return found
}
