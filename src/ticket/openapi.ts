import { stringify } from 'yaml'
import { asData, type Data, isData, pointerSteps } from './data.ts'
import type { Part, Slicer } from './relevance.ts'

interface Operation extends Part {
  section: string
  path: string
  method: string
  id: unknown
}

const methods = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']

/** `/users/{id}`, `/users/:id`, `/users/[id]` and `/users/7` are one route. */
const routeOf = (path: string): string => path.replace(/\/(\{[^/]*\}|:\w+|\[[^/]*\]|\d+(?!\w))/g, '/*').replace(/(?<=.)[/.:]$/, '')

function valueAt(root: unknown, steps: string[]): unknown {
  return steps.reduce((value, step) => (typeof value === 'object' && value && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined), root)
}

/** References into the same document. Others are never followed: they could name any file. */
function referencesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(referencesIn)
  const { $ref, discriminator } = asData(value)
  const mapped = Object.values(asData(asData(discriminator).mapping)).map((to) => (/^[\w.-]+$/.test(String(to)) ? `#/components/schemas/${to}` : to))
  const own = [$ref, ...mapped].filter((ref): ref is string => typeof ref === 'string' && ref.startsWith('#/'))
  return [...own, ...Object.values(asData(value)).flatMap(referencesIn)]
}

function render(document: Data, operations: Operation[]): string {
  const result: Data = Object.create(null)
  const pending = ['openapi', 'swagger', 'servers', 'basePath', 'security'].map((key) => [key])
  for (const { section, path, method } of operations) {
    pending.push(...['$ref', 'parameters', method].map((key) => [section, path, key]))
    for (const scheme of [valueAt(document, [section, path, method, 'security']) ?? document.security].flat().flatMap((item) => Object.keys(asData(item)))) {
      pending.push(['components', 'securitySchemes', scheme], ['securityDefinitions', scheme])
    }
  }
  const followed = new Set<string>()
  for (const steps of pending) {
    const value = valueAt(document, steps)
    if (value === undefined) continue
    const parent = steps.slice(0, -1).reduce((data, step) => (data[step] ??= Object.create(null)) as Data, result)
    parent[steps.at(-1)!] = value
    for (const ref of referencesIn(value)) {
      // A pointer into the middle of a schema brings all of it.
      if (!followed.has(ref)) pending.push(pointerSteps(ref).slice(0, /^#\/(components|paths|webhooks)\//.test(ref) ? 3 : 2))
      followed.add(ref)
    }
  }
  return stringify(result, { lineWidth: 0, aliasDuplicateObjects: false })
}

function namedIn(operations: Operation[], text: string): Operation[] {
  const words = new Set(text.match(/[\w-]+/g))
  const byRoute = Map.groupBy(operations, ({ path }) => routeOf(path))
  const pointer = /^\/paths\/([^/]+)(?:\/(\w+))?$/.exec(text)
  const spoken = pointer ? `${pointer[2] ?? ''} ${pointerSteps(text)[1]}` : text
  const mentions = spoken.matchAll(new RegExp(`(?:\\b(${methods.join('|')})[ \`]{1,3})?(?<![\\w./])(/[\\w/{}[\\]:.-]{1,300})`, 'gi'))
  const routed = [...mentions].flatMap(([, method, path = '']) => {
    // The document's paths may lack a prefix that its servers add, such as `/api/v1`.
    const route = routeOf(path)
    const found = byRoute.get(route) ?? byRoute.get(route.replace(/^\/api/, '')) ?? byRoute.get(route.replace(/^(\/api)?\/v\d+/, '')) ?? []
    const exact = found.filter((operation) => operation.method === method?.toLowerCase())
    return exact.length > 0 ? exact : found
  })
  // An id that is a plain word, such as `list`, is named only by a fragment.
  const identified = operations.filter(({ id }) => typeof id === 'string' && (id === text || (words.has(id) && /.[A-Z_-]/.test(id))))
  return [...new Set([...routed, ...identified])]
}

/** Undefined unless `document` is OpenAPI 3 or Swagger 2. */
export function openApiSlicer(document: Data): Slicer<Operation> | undefined {
  if (!/^[23](\.|$)/.test(String(document.openapi ?? document.swagger))) return undefined
  const parts = ['paths', 'webhooks'].flatMap((section) =>
    Object.entries(asData(document[section])).flatMap(([path, item]) =>
      Object.entries(asData(item)).flatMap(([method, operation]) => {
        if (method !== '$ref' && !(methods.includes(method) && isData(operation))) return []
        const { operationId, summary, tags } = asData(operation)
        return { section, path, method, id: operationId, about: [path, operationId, summary, tags].join(' ') }
      }),
    ),
  )
  if (!parts[0]) return undefined
  const example = `"${parts[0].method.toUpperCase()} ${parts[0].path}"`
  return { parts, example, namedIn: (text) => namedIn(parts, text), render: (chosen) => render(document, chosen) }
}
