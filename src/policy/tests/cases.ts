import type { CallExpression, Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import { entriesOf, isFunction, nameOf, stringOf, unwrap } from '../../graph/facts/ast.ts'
import { contains, memberName } from '../flow.ts'
import type { Source } from '../source.ts'
import type { Syntax } from '../syntax.ts'

/** A call that declares a test or a suite. */
export interface Case {
  source: Source
  call: CallExpression
  isSuite: boolean
  title: string
  /** With the titles of the suites around it. */
  fullTitle: string
  /** `skip`, `only`, `each` and the like, whether given as a member or as an option. */
  modifiers: string[]
  body?: Node
}

const declarer = /^([xf]?)(it|test|describe|suite)$/
const modifier = /^(skip|only|todo|fixme|fails|failing|fail|skipIf|runIf|each|for|concurrent|sequential|serial|parallel|shuffle|describe|prop)$/

/** The names along a chain of members and calls: `expect`, `not`, `toBe`. `root` is the identifier that it starts with. */
export function chainOf(node: Node): { names: string[]; root: Node } {
  const inner = node.type === 'ChainExpression' ? node.expression : node.type === 'CallExpression' ? node.callee : node.type === 'TaggedTemplateExpression' ? node.tag : unwrap(node)
  if (inner !== node) return chainOf(inner)
  if (node.type !== 'MemberExpression') return { names: [node.type === 'Identifier' ? node.name : ''], root: node }
  const { names, root } = chainOf(node.object)
  return { names: [...names, memberName(node) ?? ''], root }
}

export function isChainEnd(syntax: Syntax, node: Node): boolean {
  const parent = syntax.parentOf(node)
  return !(parent?.type === 'CallExpression' && parent.callee === node) && !(parent?.type === 'MemberExpression' && parent.object === node)
}

/** `ctx.skip()` and `test.skip()` inside a test. With a condition around or in it, that is a `skipIf`. */
function skipsWithin(syntax: Syntax, body: Node | undefined): string[] {
  if (!body || !isFunction(body) || !body.body) return []
  const [context] = body.params
  return syntax.named('skip').flatMap((name) => {
    const call = syntax.ancestorsOf(name).find((node) => node.type === 'CallExpression')
    if (!call || !contains(body.body!, call) || !contains(call.callee, name)) return []
    const { names } = chainOf(call)
    const isOwn = names.length === 1 ? context?.type === 'ObjectPattern' : names.length === 2 && [nameOf(context), 'test', 'this'].includes(names[0])
    const isCertain = syntax.ancestorsOf(call)[1] === body.body && call.arguments.every((part) => stringOf(part) !== undefined)
    return isOwn ? (isCertain ? 'skip' : 'skipIf') : []
  })
}

function readCase(source: Source, call: CallExpression): Omit<Case, 'fullTitle'> | undefined {
  const { syntax } = source
  const { names: [first = '', ...members], root } = chainOf(call)
  const [, prefix, word] = declarer.exec(first) ?? []
  const [title, ...rest] = call.arguments
  if (!word || !title || !members.every((name) => modifier.test(name)) || !isChainEnd(syntax, call) || !syntax.isOuter(root)) return undefined
  const body = rest.find(isFunction) ?? rest.map((part) => syntax.valueOf(nameOf(part) ?? '')).find((value) => value && isFunction(value))
  if (!body && (stringOf(title) === undefined || (members.includes('skip') && rest.length === 0))) return undefined
  const options = rest.flatMap((part) => (part.type === 'ObjectExpression' ? entriesOf(part) : [])).filter(([, value]) => syntax.textOf(value) !== 'false')
  const isSuite = word === 'describe' || word === 'suite' || members.includes('describe')
  const modifiers = [
    ...members,
    ...options.map(([name, value]) => (name === 'skip' && value.type !== 'Literal' ? 'skipIf' : name)),
    ...(prefix ? [prefix === 'x' ? 'skip' : 'only'] : []),
    ...(isSuite ? [] : skipsWithin(syntax, body)),
  ]
  return { source, call, isSuite, title: stringOf(title) ?? syntax.textOf(title), modifiers, body }
}

export function casesIn(source: Source): Case[] {
  if (!isTestCode(source.path)) return []
  const cases = source.syntax.all('CallExpression').flatMap((call) => readCase(source, call) ?? [])
  const suites = cases.filter(({ isSuite }) => isSuite)
  return cases.map((own) => {
    const outer = suites.filter(({ call }) => call !== own.call && contains(call, own.call))
    return { ...own, fullTitle: [...outer, own].map(({ title }) => title).join(' > ') }
  })
}
