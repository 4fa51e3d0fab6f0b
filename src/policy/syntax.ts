import { baseParse, type ElementNode, NodeTypes, type TemplateChildNode } from '@vue/compiler-core'
import type { Node } from 'oxc-parser'
import { forEachChild, unwrap } from '../graph/facts/ast.ts'
import { byContent } from '../graph/facts/cache.ts'
import { type Scan, scan } from '../graph/facts/scope.ts'
import { scanTemplate } from '../graph/facts/template.ts'
import { parseFile, type Script } from '../syntax/parse.ts'

export type NodeOf<Type extends Node['type']> = Node & { type: Type }

interface Block {
  kind: Script['block'] | 'template'
  text: string
  offsetOf(start: number): number
  scope?: Scan
}

/** A file's scripts and template expressions as one indexed forest. */
export interface Syntax {
  parsed: boolean
  /** The top-level statements of the scripts. */
  statements: Node[]
  elements: ElementNode[]
  comments: { text: string; offset: number; inMarkup?: boolean }[]
  all<Type extends Node['type']>(...types: Type[]): NodeOf<Type>[]
  /** Every identifier with one of these names, whatever it stands for. */
  named(...names: string[]): NodeOf<'Identifier'>[]
  parentOf(node: Node): Node | undefined
  /** Innermost first. */
  ancestorsOf(node: Node): Node[]
  blockOf(node: Node): Block['kind']
  offsetOf(node: Node): number
  textOf(node: Node): string
  /** The first value that the file gives to a variable of this name, or the function that it declares under it. */
  valueOf(name: string): Node | undefined
  /** True for a use of a name that no inner scope declares. */
  isOuter(identifier: Node): boolean
  /** True for a use of a name that the file never declares. */
  isFree(identifier: Node): boolean
}

function push<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (map.get(key)?.push(value) === undefined) map.set(key, [value])
}

function readSyntax(path: string, text: string): Syntax {
  const { scripts, template, errors } = parseFile(path, text)
  const blocks = new Map<Node, Block>(scripts.map(({ block, offset, text, result }) => [result.program, { kind: block, text, offsetOf: (start) => offset + start }]))
  const comments: Syntax['comments'] = scripts.flatMap(({ result, offset }) => result.comments.map(({ value, start }) => ({ text: value, offset: offset + start })))
  const elements: ElementNode[] = []
  function collect(node: TemplateChildNode): void {
    if (node.type === NodeTypes.COMMENT) comments.push({ text: node.content, offset: node.loc.start.offset, inMarkup: true })
    if (node.type !== NodeTypes.ELEMENT) return
    elements.push(node)
    node.children.forEach(collect)
  }
  if (path.endsWith('.vue') && /^\s*<!--/m.test(text)) {
    // Comments between the blocks are in no block's tree.
    baseParse(text, { parseMode: 'sfc', comments: true, onError() {} }).children.filter(({ type }) => type === NodeTypes.COMMENT).forEach(collect)
  }
  if (template) {
    template.children.forEach(collect)
    const { script, offsetOf } = scanTemplate(template)
    for (const { result } of parseFile('template.ts', script).scripts) {
      blocks.set(result.program, { kind: 'template', text: script, offsetOf })
      comments.push(...result.comments.map(({ value, start }) => ({ text: value, offset: offsetOf(start) })))
    }
  }

  const byType = new Map<string, Node[]>()
  const byName = new Map<string, NodeOf<'Identifier'>[]>()
  const parents = new Map<Node, Node>()
  function index(node: Node): void {
    if (node.type === 'Identifier') push(byName, node.name, node)
    else push(byType, node.type, node)
    forEachChild(node, (child) => {
      parents.set(child, node)
      index(child)
    })
  }
  for (const program of blocks.keys()) index(program)

  function ancestorsOf(node: Node): Node[] {
    const found: Node[] = []
    for (let at = parents.get(node); at; at = parents.get(at)) found.push(at)
    return found
  }
  const programOf = (node: Node) => ancestorsOf(node).at(-1) ?? node
  const blockOf = (node: Node) => blocks.get(programOf(node))!
  const scopeOf = (program: Node) => (blocks.get(program)!.scope ??= scan(program))
  const isOuter = (node: Node) => node.type === 'Identifier' && !scopeOf(programOf(node)).isShadowed(node)
  function valueOf(name: string): Node | undefined {
    for (const identifier of byName.get(name) ?? []) {
      const parent = parents.get(identifier)
      if (parent?.type === 'FunctionDeclaration' && parent.id === identifier) return parent
      if (parent?.type === 'VariableDeclarator' && parent.id === identifier && parent.init) return unwrap(parent.init)
    }
    return undefined
  }
  return {
    parsed: errors.length === 0,
    statements: scripts.flatMap(({ result }) => result.program.body),
    elements,
    comments,
    all: <Type extends Node['type']>(...types: Type[]) => types.flatMap((type) => byType.get(type) ?? []) as NodeOf<Type>[],
    named: (...names) => names.flatMap((name) => byName.get(name) ?? []),
    parentOf: (node) => parents.get(node),
    ancestorsOf,
    blockOf: (node) => blockOf(node).kind,
    offsetOf: (node) => blockOf(node).offsetOf(node.start),
    textOf: (node) => blockOf(node).text.slice(node.start, node.end),
    valueOf,
    isOuter,
    isFree: (node) => node.type === 'Identifier' && isOuter(node) && !scripts.some(({ result }) => scopeOf(result.program).topLevel.has(node.name)),
  }
}

export const syntaxOf = byContent((path, content) => readSyntax(path, content.toString('utf8')))
