import type { CallExpression, Node } from 'oxc-parser'
import type { FetchCall, FileFacts } from '../types.ts'
import { calleeOf, dottedName, isFunction, propertyOf, returnedBy, stringOf, unwrap } from './ast.ts'
import type { Scan } from './scope.ts'
import { componentName } from './template.ts'

export interface CallSite {
  line: number
  symbol?: string
  /** The value of a top-level constant, unless the identifier is shadowed. */
  valueOf(identifier: Node): Node | undefined
}

const fetchers = new Set(['$fetch', '$fetch.raw', 'useFetch', 'useLazyFetch', 'fetch', 'useRequestFetch'])
const methodCall = /\.(get|post|put|patch|delete|head)$/
const stringMethod = /\.(startsWith|endsWith|includes|replace|replaceAll|indexOf|split|match|toBe|toEqual|toContain)$|^(it|test|describe)\b/

/** A string with `*` for each computed part. */
function patternOf(node: Node | undefined, site: CallSite, depth = 0): string {
  if (!node || depth > 8) return '*'
  const inner = unwrap(node)
  const part = (child?: Node) => patternOf(child, site, depth + 1)
  if (inner.type === 'TemplateLiteral') return inner.quasis.map(({ value, tail }, at) => value.raw + (tail ? '' : part(inner.expressions[at]))).join('')
  if (inner.type === 'BinaryExpression' && inner.operator === '+') return part(inner.left) + part(inner.right)
  if (inner.type === 'Identifier') return part(site.valueOf(inner))
  if (isFunction(inner)) return part(returnedBy(inner))
  if (inner.type === 'CallExpression' && calleeOf(inner) === 'computed') return part(inner.arguments[0])
  return stringOf(inner) ?? '*'
}

function methodOf(options: Node | undefined): string | undefined {
  if (!options) return 'GET'
  const method = propertyOf(options, 'method')
  if (method) return stringOf(method)?.toUpperCase()
  return options.type === 'ObjectExpression' && options.properties.every(({ type }) => type === 'Property') ? 'GET' : undefined
}

function fetchIn(call: CallExpression, site: CallSite): FetchCall | undefined {
  const [first, second] = call.arguments.map(unwrap)
  if (!first) return undefined
  const callee = (dottedName(unwrap(call.callee)) ?? calleeOf(call.callee))?.replace(/^(globalThis|window)\./, '')
  if (!callee) return undefined
  const pattern = patternOf(first, site)
  const known = fetchers.has(callee)
  if (!known && (!pattern.startsWith('/api/') || stringMethod.test(callee))) return undefined
  const url = pattern.replace(/[?#].*/s, '').replace(/\*+/g, '*')
  const method = known ? methodOf(second) : (methodCall.exec(callee)?.[1] ?? stringOf(propertyOf(second, 'method')))?.toUpperCase()
  const elsewhere = url.startsWith('*') || propertyOf(second, 'baseURL')
  return { callee, url: elsewhere ? undefined : url, method, line: site.line, symbol: site.symbol }
}

function namesIn(node: Node | null | undefined): string[] {
  if (node?.type === 'ArrayExpression') return node.elements.flatMap(namesIn)
  if (!node || isFunction(node)) return []
  return [node.type === 'Literal' ? String(node.value) : (stringOf(node) ?? stringOf(propertyOf(node, 'name')) ?? '*')]
}

/** Adds what a call means to `facts`: an import, a fetch, a component found by name, or a page's settings. */
export function noteCall(facts: FileFacts, call: Scan['calls'][number], site: CallSite): void {
  const { line, symbol } = site
  const noteImport = (source: Node | undefined): void => {
    const specifier = stringOf(source) ?? patternOf(source, site)
    if (!specifier.includes('*')) facts.imports.push({ specifier, line, symbol, names: [], typeOnly: call.type === 'TSImportType' })
    else if (!specifier.startsWith('*')) facts.globs.push(specifier)
  }
  if (call.type !== 'CallExpression') return noteImport(call.source)
  const [first] = call.arguments
  switch (dottedName(call.callee)) {
    case 'require':
    case 'vi.importActual':
    case 'jest.requireActual':
      return noteImport(first)
    case 'import.meta.glob':
      return void facts.globs.push(...namesIn(first).filter((pattern) => !/^[!*]/.test(pattern)))
    case 'resolveComponent':
      return void facts.tags.push(...namesIn(first).flatMap((name) => (name === '*' ? [] : { name: componentName(name), line })))
    case 'setPageLayout':
      return void facts.page.layouts.push('default', ...namesIn(first))
    case 'definePageMeta':
      facts.page.path = stringOf(propertyOf(first, 'path'))
      facts.page.redirect = stringOf(propertyOf(first, 'redirect'))
      facts.page.layouts.push(...namesIn(propertyOf(first, 'layout')))
      return void facts.page.middleware.push(...namesIn(propertyOf(first, 'middleware')))
  }
  const fetch = fetchIn(call, site)
  if (fetch) facts.fetches.push(fetch)
}
