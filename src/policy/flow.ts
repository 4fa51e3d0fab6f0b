import type { Node } from 'oxc-parser'
import { isFunction, nameOf, walk } from '../graph/facts/ast.ts'
import type { Syntax } from './syntax.ts'

/** The nearest function around a node, or the class whose field it initialises. Undefined at a file's top level. */
export const functionAround = (syntax: Syntax, node: Node): Node | undefined => syntax.ancestorsOf(node).find(startsLater)

const startsLater = (node: Node): boolean => isFunction(node) || node.type === 'PropertyDefinition'

/** The name that a function is declared or stored under. */
export function functionName(syntax: Syntax, node: Node): string | undefined {
  if (node.type === 'FunctionDeclaration') return node.id?.name
  const parent = syntax.parentOf(node)
  return parent?.type === 'VariableDeclarator' ? nameOf(parent.id) : undefined
}

function canLeave(syntax: Syntax, statement: Node): boolean {
  const owner = functionAround(syntax, statement)
  let leaves = false
  walk(statement, (node) => {
    leaves ||= /^(Return|Throw|Continue|Break)Statement$/.test(node.type) && functionAround(syntax, node) === owner
  })
  return leaves
}

function conditionsIn(syntax: Syntax, parent: Node, child: Node): Node[] {
  switch (parent.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
    case 'WhileStatement':
      return child === parent.test ? [] : [parent.test]
    case 'LogicalExpression':
      return child === parent.right ? [parent.left] : []
    case 'ForOfStatement':
    case 'ForInStatement':
      return child === parent.body ? [parent.right] : []
    case 'ForStatement':
      return child === parent.body && parent.test ? [parent.test] : []
    case 'SwitchStatement':
      return child === parent.discriminant ? [] : [parent.discriminant]
    case 'AssignmentPattern':
      return [parent.left]
    case 'BlockStatement':
      return parent.body.filter((statement) => statement.end <= child.start && !isFunction(statement) && canLeave(syntax, statement)).map((exit) => (exit.type === 'IfStatement' ? exit.test : exit))
    default:
      return []
  }
}

/** What decides whether a node runs once its function does: the tests of branches and loops around it, and of earlier exits. */
export function conditionsOf(syntax: Syntax, node: Node): Node[] {
  const conditions: Node[] = []
  let child = node
  for (const parent of syntax.ancestorsOf(node)) {
    if (startsLater(parent)) break
    conditions.push(...conditionsIn(syntax, parent, child))
    child = parent
  }
  return conditions
}

/** The `catch` clause that receives what a node throws, within its function. */
export function catcherOf(syntax: Syntax, node: Node): Node | undefined {
  for (const parent of syntax.ancestorsOf(node)) {
    if (startsLater(parent)) break
    if (parent.type === 'TryStatement' && parent.handler && node.end <= parent.block.end) return parent.handler
  }
  return undefined
}

/** True if a handler passes a failure on, in its own way. */
export const rethrows = (syntax: Syntax, handler: Node): boolean => /\b(throw|expect|assert|reject|fail|done|sendError|sendRedirect|navigateTo|abortNavigation)\b/.test(syntax.textOf(handler))

/** After a plain `return`, or under a constant condition. */
export function isDead(syntax: Syntax, node: Node): boolean {
  return conditionsOf(syntax, node).some((condition) => condition.type === 'ReturnStatement' || condition.type === 'Literal')
}

/** Whether a condition is true or false by the time that a node which depends on it runs. */
export function holdsAt(syntax: Syntax, condition: Node, node: Node): boolean {
  const branch = syntax.parentOf(condition)
  if (branch?.type === 'LogicalExpression') return branch.operator === '&&'
  return branch?.type === 'IfStatement' || branch?.type === 'ConditionalExpression' ? contains(branch.consequent, node) : true
}

export const contains = (outer: Node, inner: Node): boolean => outer.start <= inner.start && inner.end <= outer.end

/** The name of a member: `b` in `a.b` and in `a['b']`. */
export function memberName(node: Node | undefined): string | undefined {
  if (node?.type !== 'MemberExpression') return undefined
  return node.computed && node.property.type === 'Identifier' ? undefined : nameOf(node.property)
}

/** The calls of a name in a file. */
export function callsTo(syntax: Syntax, name: string): Node[] {
  return syntax.named(name).flatMap((identifier) => {
    const parent = syntax.parentOf(identifier)
    return parent?.type === 'CallExpression' && parent.callee === identifier ? parent : []
  })
}
