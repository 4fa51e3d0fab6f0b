import { posix } from 'node:path'
import type { Node } from 'oxc-parser'
import type { FileFacts, SymbolNode } from '../types.ts'
import { boundNames, calleeOf, declarationIn, isFunction, nameOf, unwrap } from './ast.ts'
import { componentName } from './template.ts'

type Named = Pick<SymbolNode, 'name' | 'kind'> & { node: Node }

function kindOfValue(value: Node | null): SymbolNode['kind'] {
  if (value && isFunction(unwrap(value))) return 'function'
  if (value?.type === 'ClassDeclaration' || value?.type === 'ClassExpression') return 'class'
  const callee = calleeOf(value) ?? ''
  if (callee === 'defineStore') return 'store'
  if (/^define\w*Component$/.test(callee)) return 'component'
  return /[eE]ventHandler$|^defineNuxt(RouteMiddleware|Plugin)$/.test(callee) ? 'handler' : 'constant'
}

/** What a top-level statement declares. An unnamed default export is called `default`. */
export function declaredBy(statement: Node): Named[] {
  const node = declarationIn(statement)
  if (node.type === 'VariableDeclaration') {
    const alone = node.declarations.length === 1
    return node.declarations.flatMap((part) => boundNames(part.id).map((name) => ({ name, kind: kindOfValue(part.init), node: alone ? statement : part })))
  }
  const name = 'id' in node ? nameOf(node.id) : undefined
  if (node.type === 'TSModuleDeclaration' && (node.global || node.id.type !== 'Identifier')) return []
  if (name) {
    const isType = node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration' || node.type === 'TSEnumDeclaration'
    return [{ name, kind: isType ? 'type' : node.type === 'TSDeclareFunction' ? 'function' : kindOfValue(node), node: statement }]
  }
  return statement.type === 'ExportDefaultDeclaration' && node.type !== 'Identifier' ? [{ name: 'default', kind: kindOfValue(node), node: statement }] : []
}

export function componentSymbol(path: string, text: string): SymbolNode {
  const stem = posix.basename(path).split('.')[0]!
  const name = componentName(stem === 'index' ? posix.basename(posix.dirname(path)) : stem)
  return { name, path, kind: 'component', exported: true, line: 1, start: 0, end: text.length }
}

/** Adds a statement's imports and exports to `facts`. */
export function noteModuleSyntax(facts: FileFacts, statement: Node, line: number): void {
  if (statement.type === 'ImportDeclaration') {
    const { source, specifiers, importKind } = statement
    const names = specifiers.map((specifier) => ({
      imported: specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported)! : specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*',
      local: specifier.local.name,
    }))
    const allTypes = specifiers.length > 0 && specifiers.every((specifier) => 'importKind' in specifier && specifier.importKind === 'type')
    facts.imports.push({ specifier: source.value, line, names, typeOnly: importKind === 'type' || allTypes })
  } else if (statement.type === 'ExportDefaultDeclaration') {
    facts.exports.set('default', { name: declaredBy(statement)[0]?.name ?? nameOf(statement.declaration) ?? 'default' })
  } else if (statement.type === 'ExportAllDeclaration' || statement.type === 'ExportNamedDeclaration') {
    const specifier = statement.source?.value
    if (specifier !== undefined) facts.imports.push({ specifier, line, names: [], typeOnly: statement.exportKind === 'type' })
    if (statement.type === 'ExportNamedDeclaration') {
      for (const { name } of declaredBy(statement)) facts.exports.set(name, { name })
      for (const { exported, local } of statement.specifiers) facts.exports.set(nameOf(exported)!, { name: nameOf(local)!, specifier })
    } else if (statement.exported) facts.exports.set(nameOf(statement.exported)!, { name: '*', specifier })
    else facts.starExports.push(statement.source.value)
  }
}
