import type { Node } from 'oxc-parser'
import { locator } from '../../syntax/lines.ts'
import { parseFile } from '../../syntax/parse.ts'
import type { FileFacts, Reference } from '../types.ts'
import { constantsIn, nameOf } from './ast.ts'
import { noteCall } from './calls.ts'
import { componentSymbol, declaredBy, noteModuleSyntax } from './declarations.ts'
import { instanceNames, registeredComponents } from './instance.ts'
import { type Scan, scan } from './scope.ts'
import { componentName, scanTemplate } from './template.ts'

export function emptyFacts(parsed: boolean): FileFacts {
  return { parsed, symbols: [], imports: [], exports: new Map(), starExports: [], globs: [], bound: [], free: [], tags: [], fetches: [], dynamicTags: false, page: { layouts: [], middleware: [] } }
}

export function extractFacts(path: string, text: string): FileFacts {
  const { scripts, template, errors } = parseFile(path, text, { eager: true })
  const facts = emptyFacts(errors.length === 0)
  const locate = locator(text)
  const lineAt = (offset: number) => locate(offset).line
  const statements: Node[] = scripts.flatMap(({ result }) => result.program.body)

  for (const { result, offset } of scripts) {
    for (const statement of result.program.body) {
      noteModuleSyntax(facts, statement, lineAt(offset + statement.start))
      for (const { name, kind, node } of declaredBy(statement)) {
        facts.symbols.push({ name, path, kind, exported: false, line: lineAt(offset + node.start), start: offset + node.start, end: offset + node.end })
      }
    }
  }
  const exported = new Set([...facts.exports.values()].flatMap(({ name, specifier }) => (specifier ? [] : name)))
  for (const symbol of facts.symbols) symbol.exported = exported.has(symbol.name)

  const scans = scripts.map(({ result, offset }) => ({ offset, ...scan(result.program) }))
  const declared = new Set(scans.flatMap(({ topLevel }) => [...topLevel]))
  const constants = constantsIn(statements)
  const holders = facts.symbols.toSorted((a, b) => a.start - b.start)

  function note({ uses, calls, isShadowed }: Scan, offsetOf: (start: number) => number, instance?: Set<string>): void {
    for (const { name, role, member, start } of uses) {
      const offset = offsetOf(start)
      const reference: Reference = { name, role, member, inTemplate: instance !== undefined, line: lineAt(offset), symbol: holderAt(holders, offset) }
      if (declared.has(name)) facts.bound.push(reference)
      else if (!instance?.has(name)) facts.free.push(reference)
    }
    function valueOf(identifier: Node): Node | undefined {
      const value = constants.get(nameOf(identifier) ?? '')
      return value && !isShadowed(identifier) ? value : undefined
    }
    for (const call of calls) {
      const offset = offsetOf(call.start)
      noteCall(facts, call, { line: lineAt(offset), symbol: holderAt(holders, offset), valueOf })
    }
  }

  for (const script of scans) note(script, (start) => script.offset + start)
  if (template) {
    const { script, offsetOf, tags, dynamicTags, layouts } = scanTemplate(template)
    const [expressions] = script ? parseFile('template.ts', script, { eager: true }).scripts : []
    if (expressions?.result.errors.length) facts.parsed = false
    if (expressions) note(scan(expressions.result.program), offsetOf, new Set(instanceNames(statements, scans.flatMap(({ calls }) => calls))))
    const locals = registeredComponents(statements)
    const typeNames = new Set([...facts.imports.flatMap(({ names, typeOnly }) => (typeOnly ? names.map(({ local }) => local) : [])), ...facts.symbols.flatMap(({ name, kind }) => (kind === 'type' ? name : []))])
    for (const name of declared) if (!typeNames.has(name) && /^[A-Z]/.test(name)) locals.set(componentName(name), name)
    for (const { name, offset } of tags) facts.tags.push({ name, line: lineAt(offset), local: locals.get(name.split('.')[0]!) })
    facts.dynamicTags = dynamicTags
    facts.page.layouts.push(...layouts)
  }
  if (path.endsWith('.vue')) {
    const component = componentSymbol(path, text)
    facts.symbols.unshift(component)
    facts.exports.set('default', { name: component.name })
  }
  return facts
}

/** The name of the symbol around `offset`, among symbols in source order. */
function holderAt(symbols: FileFacts['symbols'], offset: number): string | undefined {
  let low = 0
  let high = symbols.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (symbols[middle]!.end <= offset) low = middle + 1
    else high = middle
  }
  const symbol = symbols[low]
  return symbol && symbol.start <= offset ? symbol.name : undefined
}
