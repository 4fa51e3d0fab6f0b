import { posix } from 'node:path'
import type { Node } from 'oxc-parser'
import { type FileTree, readText } from '../../core/tree.ts'
import { constantsIn, forEachChild, nameOf, propertyOf, stringOf, walk } from '../../graph/facts/ast.ts'
import type { Route } from '../../graph/types.ts'
import { parseFile } from '../../syntax/parse.ts'

export interface RouteRecord extends Route {
  /** The components of the records around this one. */
  parents: string[]
  /** False if a child answers the same URL. */
  isLeaf: boolean
}

/** vue-router's records in one file: every object with a `path` and a `component`, through `children`. */
export function readRouteTable(tree: FileTree, table: string, resolve: (from: string, specifier: string) => string | undefined): RouteRecord[] {
  const statements = parseFile(table, readText(tree, table) ?? '').scripts.flatMap(({ result }) => result.program.body)
  const constants = constantsIn(statements)
  const records: RouteRecord[] = []

  function fileOf(component: Node | undefined): string | undefined {
    const name = nameOf(component)
    const imported = statements.find((node) => node.type === 'ImportDeclaration' && node.specifiers.some(({ local }) => local.name === name))
    let specifier = imported?.type === 'ImportDeclaration' ? imported.source.value : undefined
    const loader = constants.get(name ?? '') ?? component
    if (loader) walk(loader, (node) => (specifier ??= node.type === 'ImportExpression' ? stringOf(node.source) : undefined))
    return specifier && resolve(table, specifier)
  }

  function visit(node: Node, base: string, parents: string[]): void {
    const own = stringOf(propertyOf(node, 'path'))
    if (own === undefined) return forEachChild(node, (child) => visit(child, base, parents))
    const pattern = own.startsWith('/') ? own : posix.join(base, own)
    const path = fileOf(propertyOf(node, 'component') ?? propertyOf(propertyOf(node, 'components'), 'default'))
    const children = propertyOf(node, 'children')
    const firstChild = records.length
    if (children) visit(children, pattern, path ? [...parents, path] : parents)
    if (path) records.push({ pattern, path, parents, isLeaf: records.slice(firstChild).every((child) => child.pattern !== pattern) })
  }

  for (const statement of statements) visit(statement, '/', [])
  return records
}
