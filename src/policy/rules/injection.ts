import { NodeTypes } from '@vue/compiler-core'
import type { Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import { boundNames, calleeOf, dottedName, isFunction, nameOf, propertyOf, returnedBy, stringOf, unwrap } from '../../graph/facts/ast.ts'
import { memberName } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { maxHops } from '../limits.ts'
import { expressionOf, propName } from '../markup.ts'
import type { Source } from '../source.ts'
import type { Syntax } from '../syntax.ts'
import type { Occurrence, Rule } from '../types.ts'

const sanitiser = /(?<!un)(saniti[sz]e|purify|escape|xss)/i
const htmlProperty = /^(inner|outer)-?html$/i

function evaluators(syntax: Syntax): Node[] {
  const isGlobal = (node: Node, name: RegExp) =>
    node.type === 'MemberExpression' ? /^(globalThis|global|window|self)$/.test(dottedName(unwrap(node.object)) ?? '') && name.test(memberName(node) ?? '') : name.test(nameOf(node) ?? '') && syntax.isFree(node)
  const calls = syntax.all('CallExpression', 'NewExpression').filter(({ callee, arguments: [first] }) => {
    if (isGlobal(callee, /^Function$/) || /(^|\.)runIn(This|New)?Context$/.test(dottedName(callee) ?? '')) return true
    return (first?.type === 'TemplateLiteral' || stringOf(first) !== undefined) && isGlobal(callee, /^set(Timeout|Interval)$/)
  })
  return [...calls, ...[...syntax.named('eval'), ...syntax.all('MemberExpression')].filter((node) => isGlobal(node, /^eval$/))]
}

/** True for markup that is written out in the file, or that comes from a sanitiser. */
function isSafe(syntax: Syntax, wrapped: Node | undefined, hops = maxHops): boolean {
  if (!wrapped || hops === 0) return false
  const node = unwrap(wrapped)
  const safe = (part: Node | undefined) => isSafe(syntax, part, hops)
  if (isFunction(node)) return syntax.all('ReturnStatement').every((exit) => !exit.argument || syntax.ancestorsOf(exit).find(isFunction) !== node || safe(exit.argument)) && safe(returnedBy(node))
  switch (node.type) {
    case 'Literal':
      return true
    case 'TemplateLiteral':
      return node.expressions.every(safe)
    case 'BinaryExpression':
    case 'LogicalExpression':
      return (node.operator === '&&' || safe(node.left)) && safe(node.right)
    case 'ConditionalExpression':
      return safe(node.consequent) && safe(node.alternate)
    case 'MemberExpression':
      return memberName(node) === 'value' && safe(node.object)
    case 'Identifier':
      return isConstant(syntax, node.name) && isSafe(syntax, syntax.valueOf(node.name), hops - 1)
    case 'CallExpression':
      return sanitiser.test(calleeOf(node) ?? '') || safe(calleeOf(node) === 'computed' ? node.arguments[0] : node.callee)
    default:
      return false
  }
}

/** Declared once, and never assigned: any use of the name has its first value. */
function isConstant(syntax: Syntax, name: string): boolean {
  const parameters = syntax.all('FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression').flatMap(({ params }) => params)
  const bindings = [...parameters, ...syntax.all('VariableDeclarator').map(({ id }) => id)].filter((pattern) => boundNames(pattern).includes(name))
  return bindings.length <= 1 && !syntax.all('AssignmentExpression').some(({ left }) => nameOf(left) === name)
}

/** Where a value is parsed as HTML. */
function sinksIn(syntax: Syntax): { offset: number; value: Node | undefined }[] {
  const inMarkup = syntax.elements.flatMap(({ props }) =>
    props.flatMap((prop) => {
      if (prop.type !== NodeTypes.DIRECTIVE || !(prop.name === 'html' || htmlProperty.test(propName(prop)))) return []
      return { offset: prop.loc.start.offset, value: expressionOf(syntax, prop) }
    }),
  )
  const values = [
    ...syntax.all('AssignmentExpression').flatMap(({ left, right }) => (htmlProperty.test(memberName(left) ?? '') ? right : [])),
    ...syntax.all('Property').flatMap(({ key, value }) => (nameOf(key) === '__html' ? value : [])),
    ...syntax.all('CallExpression').flatMap(({ callee, arguments: parts }) => {
      if (nameOf(callee) === 'h') return propertyOf(parts[1], 'innerHTML') ?? []
      return /\.(insertAdjacentHTML|setHTMLUnsafe|createContextualFragment)$|(^|\.)document\.write(ln)?$/.test(dottedName(callee) ?? '') ? parts.slice(-1) : []
    }),
  ]
  return [...inMarkup, ...values.map((value) => ({ offset: syntax.offsetOf(value), value }))]
}

function injections(source: Source): Occurrence[] {
  if (isTestCode(source.path)) return []
  const { syntax } = source
  const code = 'This runs text as code. Parse the data, or look up a function by name.'
  const html = 'This value is parsed as HTML, which lets it run scripts. Render it as text, or pass it through a sanitiser first.'
  return [
    ...evaluators(syntax).map((node): Occurrence => ({ code: 'eval', key: '', line: source.lineOf(node), message: code })),
    ...sinksIn(syntax)
      .filter(({ value }) => !isSafe(syntax, value))
      .map(({ offset }): Occurrence => ({ code: 'unsafe-html', key: '', line: source.lineOf(offset), message: html })),
  ]
}

export const injection: Rule = ({ files }) => introduced(files, injections)
