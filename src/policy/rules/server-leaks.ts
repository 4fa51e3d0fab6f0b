import globals from 'globals'
import type { Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import { calleeOf, dottedName, entriesOf, nameOf, propertyOf, unwrap } from '../../graph/facts/ast.ts'
import { field, fieldsOf } from '../../graph/static-config.ts'
import type { FileFacts, ImportFact } from '../../graph/types.ts'
import { callsTo, conditionsOf, holdsAt, memberName } from '../flow.ts'
import { introduced } from '../introduced.ts'
import { isSecretName } from '../names.ts'
import { isNuxtAppCode, nuxtConfigsOf } from '../places.ts'
import type { Source } from '../source.ts'
import type { Syntax } from '../syntax.ts'
import type { Occurrence, Rule } from '../types.ts'

const serverModule = /^(node:|(fs|child_process|net|tls|os|worker_threads)(\/|$))/
const moveIt = 'Do that work in a server route and fetch the result.'

const leak = (key: string, line: number, message: string): Occurrence => ({ code: 'server-leak', key, line, message })

function isOnServerOnly(syntax: Syntax, node: Node): boolean {
  const conditions = [node, ...syntax.ancestorsOf(node)].flatMap((at) => conditionsOf(syntax, at))
  return conditions.some((condition) => {
    const [, not, flag] = /(!?)(?:import\.meta|process)\.(server|client|browser|env\.SSR)\b/.exec(syntax.textOf(condition)) ?? []
    const meansServer = (flag === 'client' || flag === 'browser') === Boolean(not)
    return flag !== undefined && meansServer === holdsAt(syntax, condition, node)
  })
}

/** The compiler drops an import whose names are only used as types. */
function isErased({ typeOnly, names }: ImportFact, { bound, tags, exports }: FileFacts): boolean {
  const used = [...bound.filter(({ role }) => role !== 'type' && role !== 'implements').map(({ name }) => name), ...tags.map(({ local }) => local), ...exports.values().map(({ name }) => name)]
  return typeOnly || (names.length > 0 && !names.some(({ local }) => used.includes(local)))
}

function serverImports(source: Source): Occurrence[] {
  const { graph, path, syntax } = source
  const facts = graph.factsOf(path)
  return (facts?.imports ?? []).flatMap((fact) => {
    const { specifier, line } = fact
    const target = graph.resolveImport(path, specifier)
    if (!(target.kind === 'local' ? graph.sideOf(target.path) === 'server' : serverModule.test(specifier)) || isErased(fact, facts!)) return []
    if (syntax.all('ImportExpression').some((node) => source.lineOf(node) === line && isOnServerOnly(syntax, node))) return []
    return leak('import', line, `"${specifier}" is server code, and this file is sent to the browser. ${moveIt} Types can be had with \`import type\`, and plain values can move to shared/.`)
  })
}

/** Nuxt's types declare the server's auto-imports in the app too, so the compiler lets these through. */
function serverHelpers(source: Source): Occurrence[] {
  const { graph, path, syntax } = source
  const { autoImports, complete } = graph.appOf(path)
  if (!complete || graph.sideOf(path) !== 'app') return []
  function isServerOnly(name: string): boolean {
    const entries = autoImports.filter((entry) => entry.name === name)
    return entries.length > 0 && entries.every(({ side }) => side === 'server') && !(name in globals.browser)
  }
  const names = new Set(graph.factsOf(path)?.free.flatMap(({ name, role, inTemplate }) => (role === 'call' && !inTemplate ? name : [])))
  return [...names].filter(isServerOnly).flatMap((name) =>
    callsTo(syntax, name).slice(0, 1).map((call) => leak(name, source.lineOf(call), `\`${name}\` is auto-imported only under server/, and is undefined here. ${moveIt}`)),
  )
}

/** What is read from the objects that `isOwner` picks, as a member or by destructuring. */
function readsOf(syntax: Syntax, isOwner: (node: Node) => boolean): { name: string; node: Node }[] {
  const members = syntax.all('MemberExpression').flatMap((node) => (isOwner(unwrap(node.object)) ? { name: memberName(node) ?? '', node } : []))
  const patterns = syntax.all('VariableDeclarator').flatMap(({ id, init }) => (id.type === 'ObjectPattern' && init && isOwner(unwrap(init)) ? id.properties : []))
  return [...members, ...patterns.flatMap((node) => (node.type === 'Property' ? { name: nameOf(node.key) ?? '', node } : []))]
}

function privateReads(source: Source): Occurrence[] {
  const { graph, path, syntax } = source
  const keys = nuxtConfigsOf(graph, path).flatMap((config) => fieldsOf(field(config, 'runtimeConfig')).map(([key]) => key))
  const isConfig = (node: Node) => calleeOf(node.type === 'Identifier' ? syntax.valueOf(node.name) : node) === 'useRuntimeConfig'
  const settings = syntax.named('useRuntimeConfig').length > 0 ? readsOf(syntax, isConfig).filter(({ name }) => keys.includes(name) && name !== 'public' && name !== 'app') : []
  const variables = readsOf(syntax, (node) => dottedName(node) === 'process.env').filter(({ name }) => isSecretName(name) || /_(KEY|TOKEN)$/.test(name))
  return [...settings, ...variables]
    .filter(({ node }) => !isOnServerOnly(syntax, node))
    .map(({ name, node }) => leak(name, source.lineOf(node), `\`${name}\` is private to the server. Here it is missing in the browser, or ends up in the page. ${moveIt}`))
}

function publishedSecrets(source: Source): Occurrence[] {
  const { syntax } = source
  const inside = (node: Node | undefined): { name: string; node: Node }[] =>
    node?.type === 'ObjectExpression' ? entriesOf(node).flatMap(([name, value]) => [{ name: value.type === 'Literal' && typeof value.value !== 'string' ? '' : name, node: value }, ...inside(value)]) : []
  const settings = syntax.all('Property').flatMap(({ key, value }) => (nameOf(key) === 'runtimeConfig' ? inside(propertyOf(value, 'public')) : []))
  const variables = readsOf(syntax, (node) => dottedName(node) === 'import.meta.env').filter(({ name }) => name.startsWith('VITE_'))
  const variableIn = (node: Node) => memberName(node.type === 'LogicalExpression' ? node.left : node) ?? ''
  return [...settings, ...variables]
    .filter(({ name, node }) => isSecretName(name) || isSecretName(variableIn(node)))
    .map(({ name, node }) => leak(name, source.lineOf(node), `\`${name}\` holds a secret, and is sent to every browser. Keep it in the server's private settings.`))
}

function leaksIn(source: Source): Occurrence[] {
  const { graph, path } = source
  if (isTestCode(path) || !source.isCode) return []
  const reachesBrowser = isNuxtAppCode(graph, path) && !/\.server\.\w+$|\/islands\//.test(path)
  return [...publishedSecrets(source), ...(reachesBrowser ? [...serverImports(source), ...serverHelpers(source), ...privateReads(source)] : [])]
}

export const serverLeaks: Rule = ({ files }) => introduced(files, leaksIn)
