import { asData, type Data, isData, pointerSteps } from './data.ts'
import type { Part, Slicer } from './relevance.ts'

interface Token extends Part {
  /** Groups and name, joined with dots. */
  name: string
  type: unknown
  value: unknown
}

/** Older exports spell `value` and `type` without `$`. Other files do too, so there the type must be a design type. */
const designType = /^(colou?r|dimension|spacing|sizing|border\w*|font\w+|lineHeights?|letterSpacing|typography|(box)?shadow|opacity|duration|custom-\w+)$/i

function groupTokens(group: Data, trail: string[], inherited?: unknown): Token[] {
  const type = group.$type ?? inherited
  const name = trail.join('.')
  const token = (itsType: unknown, value: unknown) => [{ name, type: itsType, value, about: `${name} ${itsType ?? ''}` }]
  if ('$value' in group) return token(type, group.$value)
  if (typeof group.$ref === 'string' && group.$ref.startsWith('#/') && type) return token(type, { $ref: group.$ref })
  if ('value' in group && designType.test(String(group.type))) return token(group.type, group.value)
  const members = Object.entries(group).filter(([key]) => key === '$root' || !key.startsWith('$'))
  return members.flatMap(([key, member]) => (isData(member) ? groupTokens(member, [...trail, key], type) : []))
}

function hex({ r, g, b, a = 1 }: Data): string {
  return `#${[r, g, b, ...(a === 1 ? [] : [a])].map((part) => Math.round(Number(part) * 255).toString(16).padStart(2, '0')).join('')}`
}

/** Figma's variables, as its REST API and its plugins export them, with aliases in DTCG's spelling. */
function figmaTokens(document: Data): Token[] {
  const source = isData(document.meta) ? document.meta : document
  const variables = Object.values(source.variables ?? {}).map(asData).filter(({ valuesByMode }) => isData(valuesByMode))
  const names = new Map(variables.map(({ id, name }) => [id, String(name).replaceAll('/', '.')]))
  const modes = Object.values(source.variableCollections ?? {}).flatMap((collection) => asData(collection).modes).map(asData)
  const modeName = (id: string) => modes.find(({ modeId }) => modeId === id)?.name ?? asData(source.modes)[id] ?? id

  function readable(value: unknown): unknown {
    if (!isData(value)) return value
    if (value.type === 'VARIABLE_ALIAS') return `{${names.get(value.id) ?? value.id}}`
    return 'r' in value ? hex(value) : value
  }

  return variables.map(({ id, name: spelled, resolvedType, type: pluginType, valuesByMode }) => {
    const values = Object.entries(asData(valuesByMode)).map(([mode, value]) => [modeName(mode), readable(value)])
    const name = String(spelled ?? id).replaceAll('/', '.')
    const type = String(resolvedType ?? pluginType).toLowerCase()
    return { name, type, value: values.length === 1 ? values[0]![1] : Object.fromEntries(values), about: `${name} ${type}` }
  })
}

function aliasesIn(value: unknown): string[] {
  if (typeof value === 'string') return [...value.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name!)
  const { $ref } = asData(value)
  if (typeof $ref === 'string') return [pointerSteps($ref.replace(/\/\$value.*/, '')).join('.')]
  return typeof value === 'object' && value ? Object.values(value).flatMap(aliasesIn) : []
}

function render(tokens: Token[], chosen: Token[]): string {
  const byName = Map.groupBy(tokens, ({ name }) => name)
  // Tokens Studio leaves the name of the set out of an alias.
  const byShortName = Map.groupBy(tokens, ({ name }) => name.slice(name.indexOf('.') + 1))
  const shown = new Set(chosen)
  for (const { value } of shown) {
    for (const target of aliasesIn(value).flatMap((alias) => byName.get(alias) ?? byShortName.get(alias) ?? [])) shown.add(target)
  }
  return [...shown].map(({ name, type, value }) => `${name}${type ? ` (${type})` : ''}: ${typeof value === 'string' ? value : JSON.stringify(value)}`).join('\n')
}

/** `color.brand`, `color/brand` and `--color-brand` all name that token, or that group. */
function namedIn(tokens: Token[], text: string): Token[] {
  const stepsOf = (name: string) => name.toLowerCase().split(/[./ -]+/).filter(Boolean)
  const mentions = new Set((text.match(/[\w./-]+/g) ?? []).filter((word) => word === text || stepsOf(word).length > 1).map((word) => stepsOf(word).join('.')))
  return tokens.filter(({ name }) => {
    const steps = stepsOf(name)
    return steps.some((_, index) => [0, 1].some((from) => mentions.has(steps.slice(from, index + 1).join('.'))))
  })
}

/** Undefined unless `document` holds design tokens. Nothing else in it is ever shown. */
export function tokenSlicer(document: Data): Slicer<Token> | undefined {
  const parts = [...figmaTokens(document), ...groupTokens(document, [])]
  return parts[0] && { parts, example: `"${parts[0].name}"`, namedIn: (text) => namedIn(parts, text), render: (chosen) => render(parts, chosen) }
}
