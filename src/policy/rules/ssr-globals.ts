import globals from 'globals'
import type { Node } from 'oxc-parser'
import { calleeOf, dottedName, nameOf, propertyOf } from '../../graph/facts/ast.ts'
import { componentName } from '../../graph/facts/template.ts'
import { field, fieldsOf } from '../../graph/static-config.ts'
import { callsTo, catcherOf, conditionsOf, functionAround, functionName } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { maxHops } from '../limits.ts'
import { elementsAround, propName } from '../markup.ts'
import { isNuxtAppCode, nuxtConfigsOf } from '../places.ts'
import { Source } from '../source.ts'
import type { Occurrence, Rule } from '../types.ts'

/** Node has a `navigator` and storage of its own, but they are not the visitor's. */
const browserOnly = new Set([...Object.keys(globals.browser).filter((name) => !(name in globals.node)), 'navigator', 'localStorage', 'sessionStorage'])
const callsAtOnce = /^(watchEffect|watchSyncEffect|useState|use(Lazy)?AsyncData|callOnce|onServerPrefetch|defineNuxtPlugin|defineNuxtRouteMiddleware|defineComponent)$/
const setupOptions = /^(setup|data|created|beforeCreate)$/

const isAlwaysShown = ({ syntax }: Source, offset: number): boolean =>
  !elementsAround(syntax, offset).some(({ tag, props }) => componentName(tag) === 'ClientOnly' || props.some((prop) => /^v-(if|else|else-if)$/.test(propName(prop))))

const usersOf = ({ graph, path }: Source, symbol?: string): Source[] =>
  [...new Set(graph.edgesTo(path).flatMap(({ from, to }) => (from.path !== path && (!symbol || to.symbol === symbol) ? from.path : [])))].map((user) => new Source(graph, user))

/** False for a file that only the browser loads, and for a component that is only shown there or under a condition. */
function loadsOnServer(source: Source, hops: number): boolean {
  const { graph, path } = source
  if (hops === 0 || !isNuxtAppCode(graph, path) || /\.client\.\w+$/.test(path)) return false
  if (/(^|\/)(pages|layouts|plugins|middleware)\/|(^|\/)(app|error)\.vue$/.test(path)) return true
  const users = usersOf(source).filter((user) => isNuxtAppCode(graph, user.path))
  const shows = (user: Source) => {
    const lines = graph.edgesFrom(user.path).flatMap(({ kind, to, line }) => (kind === 'renders' && to.path === path ? line : []))
    const tags = user.syntax.elements.filter(({ loc }) => lines.includes(loc.start.line))
    return path.endsWith('.vue') ? tags.length > 0 && tags.every(({ loc }) => isAlwaysShown(user, loc.start.offset)) : user.syntax.all('ImportExpression').length === 0
  }
  return users.length === 0 || users.some((user) => shows(user) && loadsOnServer(user, hops - 1))
}

function callbackRuns(source: Source, callback: Node, call: Extract<Node, { type: 'CallExpression' }>, hops: number): boolean {
  const { syntax } = source
  const callee = calleeOf(call) ?? ''
  const option = (name: string) => [propertyOf(call.arguments.at(-1), name)].map((value) => value && syntax.textOf(value))[0]
  if (callee === 'computed') {
    const uses = syntax.named(functionName(syntax, call) ?? '').filter((use) => syntax.blockOf(use) === 'template')
    return uses.some((use) => isAlwaysShown(source, syntax.offsetOf(use)) && runsOnServer(source, use, hops))
  }
  if (callee === 'defineStore' || /^create(SharedComposable|GlobalState)$/.test(callee)) return isCalledOnServer(source, functionName(syntax, call), hops)
  const atOnce = callee === 'watch' ? option('immediate') === 'true' : callsAtOnce.test(callee) && option('server') !== 'false' && option('immediate') !== 'false'
  return (atOnce || call.callee === callback) && runsOnServer(source, call, hops)
}

function isCalledOnServer(source: Source, name: string | undefined, hops: number): boolean {
  if (!name) return false
  const callsIn = (user: Source) => callsTo(user.syntax, name).some((call) => runsOnServer(user, call, hops))
  if (callsIn(source)) return true
  if (!source.graph.factsOf(source.path)?.exports.has(name)) return false
  const users = usersOf(source, name).filter(({ graph, path }) => isNuxtAppCode(graph, path))
  // A composable is made to be called during setup.
  return users.length === 0 ? /^use[A-Z]/.test(name) : users.some(callsIn)
}

/** True if the node is sure to run while a page is rendered on the server. What depends on a condition is left to the render gate. */
function runsOnServer(source: Source, node: Node, hops: number): boolean {
  const { syntax } = source
  if (hops === 0 || conditionsOf(syntax, node).length > 0 || catcherOf(syntax, node)) return false
  const holder = functionAround(syntax, node)
  if (!holder) return loadsOnServer(source, hops)
  const parent = syntax.parentOf(holder)
  if (parent?.type === 'CallExpression') return callbackRuns(source, holder, parent, hops - 1)
  if (parent?.type === 'Property') return setupOptions.test(nameOf(parent.key) ?? '') && runsOnServer(source, parent, hops - 1)
  return isCalledOnServer(source, functionName(syntax, holder), hops - 1)
}

function isServerRendered({ graph, path }: Source): boolean {
  const configs = nuxtConfigsOf(graph, path)
  const setting = configs.flatMap(fieldsOf).find(([key]) => key === 'ssr')
  const someRoutesAreNot = configs.some((config) => fieldsOf(field(config, 'routeRules')).some(([, rule]) => field(rule, 'ssr') === false))
  return (!setting || setting[1] === true) && !someRoutesAreNot
}

function globalsInSetup(source: Source): Occurrence[] {
  const { graph, path, syntax } = source
  const used = new Set(graph.factsOf(path)?.free.flatMap(({ name, inTemplate }) => (browserOnly.has(name) && !inTemplate ? name : [])))
  if (used.size === 0 || !isNuxtAppCode(graph, path) || /\.client\.\w+$/.test(path) || !isServerRendered(source)) return []
  for (const { name } of graph.appOf(path).autoImports) used.delete(name)
  // Nuxt defines some of these as undefined on the server, so only reaching into one is sure to throw.
  const isReachedInto = (node: Node, parent = syntax.parentOf(node)) =>
    parent?.type === 'MemberExpression' ? parent.object === node && !parent.optional : (parent?.type === 'CallExpression' || parent?.type === 'NewExpression') && parent.callee === node
  return syntax
    .named(...used)
    .filter((node) => syntax.blockOf(node) !== 'template' && syntax.isFree(node) && isReachedInto(node) && runsOnServer(source, node, maxHops))
    .map((node) => ({
      code: 'ssr-global',
      key: node.name,
      line: source.lineOf(node),
      message: `\`${dottedName(syntax.parentOf(node)!) ?? node.name}\` belongs to the browser, and this runs on the server too. Move it into \`onMounted\` or an event handler, or guard it with \`import.meta.client\`.`,
    }))
}

export const ssrGlobals: Rule = ({ files }) => introduced(files, globalsInSetup)
