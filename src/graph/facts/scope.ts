import type { Node } from 'oxc-parser'
import type { Reference } from '../types.ts'
import { boundNames, forEachChild, nameOf } from './ast.ts'

interface Scope {
  names: Set<string>
  parent?: Scope
  /** True where `var` declarations stop. */
  hoists?: boolean
}

export interface Use {
  name: string
  start: number
  role: Reference['role']
  member?: string
}

export interface Scan {
  /** Uses of names that no inner scope declares. */
  uses: Use[]
  /** Calls and `import()`s, in source order. */
  calls: Extract<Node, { type: 'CallExpression' | 'ImportExpression' | 'TSImportType' }>[]
  topLevel: Set<string>
  /** True if an inner scope declares this identifier, so that it means neither an import nor an auto-import. */
  isShadowed(identifier: Node): boolean
}

/** Children that are names of things, not uses, unless the parent is computed. */
const labelKeys = new Set(['key', 'property', 'label', 'meta', 'qualifier', 'parameterName'])
const blocks = new Set(['BlockStatement', 'ForStatement', 'ForInStatement', 'ForOfStatement', 'SwitchStatement', 'StaticBlock', 'TSModuleBlock', 'TSConditionalType'])

/** One pass over a program. Names are resolved afterwards, because declarations hoist. */
export function scan(program: Node): Scan {
  const top: Scope = { names: new Set(), hoists: true }
  const pending: (Use & { scope: Scope })[] = []
  const calls: Scan['calls'] = []
  const inside = (parent: Scope, hoists = false): Scope => ({ names: new Set(), parent, hoists })

  /** Declares a pattern's names in `owner`, and visits its defaults, computed keys and types. */
  function declare(pattern: Node, scope: Scope, owner = scope): void {
    for (const name of boundNames(pattern)) owner.names.add(name)
    if (pattern.type === 'Identifier' && !pattern.typeAnnotation && !pattern.decorators?.length) return
    const visitParts = (part: Node): void => {
      forEachChild(part, (child, key) => {
        if (key === 'key' && !('computed' in part && part.computed)) return
        if (key === 'right' || key === 'key' || key === 'typeAnnotation' || key === 'decorators') visit(child, scope)
        else visitParts(child)
      })
    }
    visitParts(pattern)
  }

  function visitDeclaration(node: Node, outer: Scope): void {
    const scope = inside(outer, true)
    forEachChild(node, (child, key) => {
      if (key === 'id') {
        if (child.type === 'Identifier') (node.type.endsWith('Expression') ? scope : outer).names.add(child.name)
      } else if (key === 'params' || key === 'param' || key === 'parameters') declare(child, scope)
      else if (key === 'superClass') visit(child, scope, 'extends')
      else if (key !== 'key' || ('computed' in node && node.computed)) visit(child, scope)
    })
  }

  function visit(node: Node, scope: Scope, role: Use['role'] = 'value', member?: string): void {
    switch (node.type) {
      case 'Identifier':
        return void pending.push({ name: node.name, start: node.start, role, member, scope })
      case 'Literal':
      case 'ExportAllDeclaration':
        return
      case 'JSXIdentifier':
        return void (/^[A-Z]/.test(node.name) && pending.push({ name: node.name, start: node.start, role: 'call', scope }))
      case 'MemberExpression':
        if (!node.computed) return visit(node.object, scope, role, node.property.name)
        break
      case 'CallExpression':
      case 'NewExpression':
        if (node.type === 'CallExpression') calls.push(node)
        return forEachChild(node, (child, key) => visit(child, scope, key === 'callee' ? 'call' : 'value'))
      case 'ExpressionStatement':
        return visit(node.expression, scope)
      case 'ImportExpression':
      case 'TSImportType':
        calls.push(node)
        break
      case 'ImportDeclaration':
        for (const { local } of node.specifiers) top.names.add(local.name)
        return
      case 'ExportNamedDeclaration':
        return void (node.declaration && visit(node.declaration, scope))
      case 'VariableDeclaration': {
        let owner = scope
        while (node.kind === 'var' && !owner.hoists && owner.parent) owner = owner.parent
        for (const { id, init } of node.declarations) {
          declare(id, scope, owner)
          if (init) visit(init, scope)
        }
        return
      }
      case 'TSQualifiedName':
        return visit(node.left, scope, role, node.right.name)
      case 'TSTypeReference':
        if (nameOf(node.typeName) === 'const') return
        return forEachChild(node, (child) => visit(child, scope, 'type'))
      case 'TSTypeQuery':
        return forEachChild(node, (child) => visit(child, scope, 'type'))
      case 'TSInterfaceHeritage':
      case 'TSClassImplements':
        return forEachChild(node, (child) => visit(child, scope, node.type === 'TSClassImplements' ? 'implements' : 'extends'))
      case 'TSTypeParameter':
        scope.names.add(node.name.name)
        return forEachChild(node, (child, key) => key !== 'name' && visit(child, scope))
      case 'TSMappedType': {
        const own = inside(scope)
        own.names.add(node.key.name)
        return forEachChild(node, (child) => visit(child, own))
      }
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
      case 'ClassDeclaration':
      case 'ClassExpression':
      case 'CatchClause':
      case 'TSDeclareFunction':
      case 'TSEmptyBodyFunctionExpression':
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
      case 'TSEnumDeclaration':
      case 'TSEnumMember':
      case 'TSModuleDeclaration':
      case 'TSImportEqualsDeclaration':
      case 'TSFunctionType':
      case 'TSConstructorType':
      case 'TSMethodSignature':
      case 'TSCallSignatureDeclaration':
      case 'TSConstructSignatureDeclaration':
      case 'TSIndexSignature':
        return visitDeclaration(node, scope)
    }
    const own = blocks.has(node.type) ? inside(scope) : scope
    const computed = 'computed' in node && node.computed
    forEachChild(node, (child, key) => (computed || !labelKeys.has(key)) && visit(child, own))
  }

  visit(program, top)
  const uses = pending.filter(({ name, scope }) => {
    for (let at = scope; at.parent; at = at.parent) if (at.names.has(name)) return false
    return true
  })
  let starts: Set<number> | undefined
  return { uses, calls, topLevel: top.names, isShadowed: ({ start }) => !(starts ??= new Set(uses.map((use) => use.start))).has(start) }
}
