import type { Node } from 'oxc-parser'
import { calleeOf, declarationIn, entriesOf, nameOf, propertyOf, returnedBy, stringOf, unwrap } from './ast.ts'
import { componentName } from './template.ts'

/** The object in `export default { … }` or `export default defineComponent({ … })`. */
export function optionsIn(statements: readonly Node[]): Node | undefined {
  const exported = statements.find((statement) => statement.type === 'ExportDefaultDeclaration')
  const value = exported && unwrap(exported.declaration)
  return value?.type === 'CallExpression' ? value.arguments[0] : value
}

function keysOf(node: Node | undefined): string[] {
  if (node?.type === 'ArrayExpression') return node.elements.flatMap((element) => stringOf(element) ?? [])
  return node?.type === 'ObjectExpression' ? entriesOf(node).map(([name]) => name) : []
}

function membersOf(type: Node | undefined, statements: readonly Node[]): string[] {
  if (type?.type === 'TSIntersectionType') return type.types.flatMap((part) => membersOf(part, statements))
  if (type?.type === 'TSTypeReference') {
    const declarations = statements.map(declarationIn)
    const found = declarations.find((node) => 'id' in node && nameOf(node.id) === nameOf(type.typeName))
    const others = declarations.filter((node) => node !== found)
    if (found?.type === 'TSInterfaceDeclaration') return membersOf(found.body, others)
    return found?.type === 'TSTypeAliasDeclaration' ? membersOf(found.typeAnnotation, others) : []
  }
  const members = type?.type === 'TSTypeLiteral' ? type.members : type?.type === 'TSInterfaceBody' ? type.body : []
  return members.flatMap((member) => ('key' in member && nameOf(member.key)) || [])
}

/** Names that a template can use although no statement declares them: props, and the Options API's members. */
export function instanceNames(statements: readonly Node[], calls: readonly Node[]): string[] {
  const options = optionsIn(statements)
  const props = calls.find((call) => calleeOf(call) === 'defineProps')
  return [
    ...(props?.type === 'CallExpression' ? [...keysOf(props.arguments[0]), ...membersOf(props.typeArguments?.params[0], statements)] : []),
    ...['props', 'computed', 'methods', 'inject'].flatMap((name) => keysOf(propertyOf(options, name))),
    ...['data', 'setup'].flatMap((name) => keysOf(returnedBy(propertyOf(options, name)))),
  ]
}

/** The Options API's `components`: from a tag's name to the binding behind it. */
export function registeredComponents(statements: readonly Node[]): Map<string, string> {
  const components = propertyOf(optionsIn(statements), 'components')
  const entries = components?.type === 'ObjectExpression' ? entriesOf(components) : []
  return new Map(entries.map(([name, value]) => [componentName(name), nameOf(value) ?? name]))
}
