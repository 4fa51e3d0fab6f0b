import { type Node, type ObjectExpression, visitorKeys } from 'oxc-parser'

export function forEachChild(node: Node, visit: (child: Node, key: string) => void): void {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>
  for (const key of visitorKeys[node.type] ?? []) {
    const value = fields[key]
    if (Array.isArray(value)) {
      for (const child of value) if (child) visit(child, key)
    } else if (value) visit(value, key)
  }
}

export function walk(node: Node, visit: (node: Node) => void): void {
  visit(node)
  forEachChild(node, (child) => walk(child, visit))
}

/** The expression inside `as`, `satisfies`, `!` and `await`. */
export function unwrap(node: Node): Node {
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression' || node.type === 'TSNonNullExpression') return unwrap(node.expression)
  return node.type === 'AwaitExpression' ? unwrap(node.argument) : node
}

/** The text of an identifier or a string literal. */
export function nameOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : stringOf(node)
}

export function stringOf(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node)
  if (inner?.type === 'TemplateLiteral' && inner.expressions.length === 0) return inner.quasis[0]?.value.cooked ?? undefined
  return inner?.type === 'Literal' && typeof inner.value === 'string' ? inner.value : undefined
}

/** `a.b.c` for a chain of plain names. */
export function dottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name
  if (node.type === 'MetaProperty') return 'import.meta'
  if (node.type !== 'MemberExpression' || node.computed) return undefined
  return `${dottedName(node.object) ?? ''}.${node.property.name}`
}

export function calleeOf(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node)
  return inner?.type === 'CallExpression' ? dottedName(inner.callee) : undefined
}

export function entriesOf(object: ObjectExpression): [name: string, value: Node][] {
  return object.properties.flatMap((property) => {
    const name = property.type === 'Property' && !property.computed ? nameOf(property.key) : undefined
    return property.type === 'Property' && name !== undefined ? [[name, unwrap(property.value)] satisfies [string, Node]] : []
  })
}

export function propertyOf(object: Node | undefined, name: string): Node | undefined {
  return object?.type === 'ObjectExpression' ? entriesOf(object).findLast(([key]) => key === name)?.[1] : undefined
}

/** The names that a binding pattern declares. */
export function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name]
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) => boundNames(property.type === 'Property' ? property.value : property))
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundNames)
    case 'RestElement':
      return boundNames(pattern.argument)
    case 'AssignmentPattern':
      return boundNames(pattern.left)
    case 'TSParameterProperty':
      return boundNames(pattern.parameter)
    default:
      return []
  }
}

export const isFunction = (node: Node): node is Extract<Node, { params: unknown; generator: boolean }> =>
  node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression' || node.type === 'FunctionDeclaration'

/** What a function gives back at its end. */
export function returnedBy(node: Node | undefined): Node | undefined {
  if (!node || !isFunction(node) || !node.body) return undefined
  if (node.body.type !== 'BlockStatement') return unwrap(node.body)
  const last = node.body.body.findLast((statement) => statement.type === 'ReturnStatement')
  return last?.argument ? unwrap(last.argument) : undefined
}

/** The declaration that a top-level statement holds, exported or not. */
export function declarationIn(statement: Node): Node {
  const exported = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration'
  return (exported && statement.declaration) || statement
}

/** The initial value of each top-level constant. */
export function constantsIn(statements: readonly Node[]): Map<string, Node> {
  const constants = new Map<string, Node>()
  for (const statement of statements.map(declarationIn)) {
    if (statement.type !== 'VariableDeclaration' || statement.kind !== 'const') continue
    for (const { id, init } of statement.declarations) if (id.type === 'Identifier' && init) constants.set(id.name, unwrap(init))
  }
  return constants
}
