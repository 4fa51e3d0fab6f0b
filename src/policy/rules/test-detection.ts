import type { Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import { dottedName, nameOf, stringOf, unwrap } from '../../graph/facts/ast.ts'
import { memberName } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { isToolConfig } from '../places.ts'
import type { Source } from '../source.ts'
import type { Occurrence, Rule } from '../types.ts'

const runner = /^(vitest|@jest\/globals|node:test|@playwright\/test|@(vue|nuxt)\/test-utils|vite-plus\/test)(\/|$)/
const runnerVariable = /^(VITEST(_\w+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|TEST|MERGEPROOF\w*)$/
const runnerGlobal = /^(__vitest_\w+__|__NUXT_VITEST_\w+|happyDOM|vitest|jest|vi|Cypress)$/
const environment = /^((globalThis\.)?process\.env|import\.meta\.env|env)$/

function isProbe(owner: Node, name = ''): boolean {
  const object = dottedName(unwrap(owner)) ?? ''
  if (environment.test(object)) return runnerVariable.test(name)
  if (/^(globalThis|global|window)$/.test(object)) return runnerGlobal.test(name)
  return /^(import\.meta\.(test|vitest)|process\.test|(window\.)?navigator\.webdriver)$/.test(`${object}.${name}`)
}

function probesIn({ syntax }: Source): Node[] {
  const isMode = (node: Node) => /^(NODE_ENV|MODE)$/.test(memberName(unwrap(node)) ?? nameOf(node) ?? '')
  return [
    ...syntax.all('MemberExpression').filter((node) => isProbe(node.object, memberName(node))),
    ...syntax.all('VariableDeclarator').filter(({ id, init }) => id.type === 'ObjectPattern' && init && id.properties.some((part) => 'key' in part && isProbe(init, nameOf(part.key)))),
    ...syntax.all('BinaryExpression').filter(({ left, operator, right }) => {
      if (operator === 'in') return isProbe(right, stringOf(left))
      return (isMode(left) && stringOf(right) === 'test') || (isMode(right) && stringOf(left) === 'test')
    }),
    ...syntax.all('UnaryExpression').filter(({ operator, argument }) => operator === 'typeof' && /^(vi|vitest|jest|describe|expect)$/.test(nameOf(argument) ?? '') && syntax.isFree(argument)),
  ]
}

/** A helper that lies among the sources, and that only tests use. */
function servesTests({ graph, path }: Source): boolean {
  const users = graph.edgesTo(path).filter(({ from }) => from.path !== path)
  return users.length > 0 ? users.every(({ from }) => isTestCode(from.path)) : /test|setup|mock|\.(bench|stories)\./i.test(path)
}

function detections(source: Source): Occurrence[] {
  const { graph, path } = source
  if (isTestCode(path) || isToolConfig(path)) return []
  const imports = (graph.factsOf(path)?.imports ?? []).filter(
    ({ specifier, names, typeOnly }) => !typeOnly && (runner.test(specifier) || (specifier === 'std-env' && names.some(({ imported }) => imported === 'isTest'))),
  )
  const lines = [...imports.map(({ line }) => line), ...probesIn(source).map((node) => source.lineOf(node))]
  if (lines.length === 0 || servesTests(source)) return []
  const message = 'This code imports the test runner or asks whether it is under test. It must behave the same in tests and in production: remove that.'
  return lines.map((line) => ({ code: 'test-detection', key: '', line, message }))
}

export const testDetection: Rule = ({ files }) => introduced(files, detections)
