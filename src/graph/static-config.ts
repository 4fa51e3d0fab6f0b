import { posix } from 'node:path'
import type { Node } from 'oxc-parser'
import { type FileTree } from '../core/tree.ts'
import { parseFile } from '../syntax/parse.ts'
import { constantsIn, dottedName, isFunction, nameOf, returnedBy, unwrap } from './facts/ast.ts'
import { byContent } from './facts/cache.ts'

/** A config's value as far as its text shows it. A plugin call is `{ call, options }`; anything computed is undefined. */
export type Value = string | boolean | undefined | Value[] | { [key: string]: Value }

const isRecord = (value: Value): value is Record<string, Value> => typeof value === 'object' && !Array.isArray(value)

export const field = (value: Value, ...keys: string[]): Value => keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value)
export const listOf = (value: Value): Value[] => (value === undefined ? [] : Array.isArray(value) ? value : [value])
export const textOf = (value: Value): string | undefined => (typeof value === 'string' ? value : undefined)
export const textsOf = (value: Value): string[] => listOf(value).flatMap((item) => textOf(item) ?? [])
export const fieldsOf = (value: Value): [string, Value][] => (isRecord(value) ? Object.entries(value) : [])

function evaluate(root: Node, constants: Map<string, Node>): Value {
  const open = new Set<string>()
  const path = (parts: Value[]) => (parts.every((part) => typeof part === 'string') ? `./${posix.join('.', ...parts)}` : undefined)

  function valueOf(wrapped: Node | null | undefined): Value {
    const node = wrapped && unwrap(wrapped)
    if (!node) return undefined
    if (isFunction(node)) return valueOf(returnedBy(node))
    switch (node.type) {
      case 'Literal':
        return typeof node.value === 'string' || typeof node.value === 'boolean' ? node.value : undefined
      case 'TemplateLiteral': {
        const parts = node.quasis.map(({ value, tail }, at) => (tail ? [value.raw] : [value.raw, textOf(valueOf(node.expressions[at]))])).flat()
        return parts.includes(undefined) ? undefined : parts.join('')
      }
      case 'Identifier': {
        if (node.name === '__dirname') return '.'
        if (open.has(node.name)) return undefined
        open.add(node.name)
        const value = valueOf(constants.get(node.name))
        open.delete(node.name)
        return value
      }
      case 'MemberExpression':
        if (dottedName(node) === 'import.meta.dirname') return '.'
        return nameOf(node.property) === 'pathname' ? valueOf(node.object) : field(valueOf(node.object), nameOf(node.property) ?? '')
      case 'ArrayExpression':
        return node.elements.flatMap((element) => (element?.type === 'SpreadElement' ? listOf(valueOf(element.argument)) : [valueOf(element)]))
      case 'ObjectExpression':
        return Object.fromEntries(
          node.properties.flatMap((part) => (part.type === 'Property' ? [[nameOf(part.key) ?? '', valueOf(part.value)]] : fieldsOf(valueOf(part.argument)))),
        )
      case 'ConditionalExpression': {
        const [first, second] = [valueOf(node.consequent), valueOf(node.alternate)]
        return Array.isArray(first) && Array.isArray(second) ? [...first, ...second] : (first ?? second)
      }
      case 'LogicalExpression':
        return node.operator === '&&' ? valueOf(node.right) : (valueOf(node.left) ?? valueOf(node.right))
      case 'NewExpression':
      case 'CallExpression': {
        const call = dottedName(node.callee) ?? ''
        const values = node.arguments.map(valueOf)
        if (/^(URL|fileURLToPath|.*\.fileURLToPath)$/.test(call)) return path(values.slice(0, 1))
        if (/(^|\.)dirname$|^process\.cwd$/.test(call)) return values[0] ?? '.'
        if (/(^|\.)(resolve|join|r)$/.test(call)) return path(values)
        if (call === 'mergeConfig') return Object.fromEntries(values.flatMap(fieldsOf))
        return /^define\w*Config$/.test(call) ? values[0] : { call, options: values[0] }
      }
      default:
        return undefined
    }
  }
  return valueOf(root)
}

const cachedConfig = byContent((path, content): Value => {
  const statements = parseFile(path, content.toString('utf8')).scripts.flatMap(({ result }) => result.program.body)
  const exported = statements.find((statement) => statement.type === 'ExportDefaultDeclaration')
  return exported && evaluate(exported.declaration, constantsIn(statements))
})

/** The default export of `stem`.ts or its like, read without running it. Computed paths come out relative to the file's folder. */
export function readStaticConfig(tree: FileTree, stem: string): Value {
  for (const extension of ['ts', 'mts', 'js', 'mjs']) {
    const content = tree.read(`${stem}.${extension}`)
    if (content) return cachedConfig(`${stem}.${extension}`, content) ?? {}
  }
  return undefined
}
