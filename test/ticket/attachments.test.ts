import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { load } from './support.ts'

const ref = (name) => ({ $ref: `#/components/schemas/${name}` })
const returns = (name) => ({ 200: { content: { 'application/json': { schema: ref(name) } } } })
const api = {
  openapi: '3.1.0',
  paths: {
    '/orders/{id}': {
      parameters: [{ $ref: '#/components/parameters/Id' }],
      get: { operationId: 'getOrder', security: [{ session: [] }], responses: returns('Order') },
      delete: { summary: 'Cancel an order', responses: {} },
    },
    '/invoices': { get: { responses: returns('Invoice') } },
  },
  components: {
    parameters: { Id: { name: 'id', in: 'path' } },
    securitySchemes: { session: { type: 'apiKey' }, unused: { type: 'http' } },
    schemas: { Order: { properties: { line: ref('Line') } }, Line: { properties: { order: ref('Order'), tax: { $ref: 'secret.json' } } }, Invoice: {} },
  },
}
const tokens = {
  color: { $type: 'color', blue: { $value: '#00f' }, red: { $value: '#f00' }, brand: { $value: '{color.blue}' } },
  button: { fill: { $type: 'color', $value: { $ref: '#/color/brand/$value' } } },
  space: { small: { $type: 'dimension', $value: { value: 4, unit: 'px' } } },
}
const figma = {
  meta: {
    variableCollections: { c: { modes: [{ modeId: '1', name: 'Light' }, { modeId: '2', name: 'Dark' }] } },
    variables: {
      a: { id: 'a', name: 'grey/900', resolvedType: 'COLOR', valuesByMode: { 1: { r: 0, g: 0, b: 0.2, a: 1 } } },
      b: { id: 'b', name: 'card/fill', resolvedType: 'COLOR', valuesByMode: { 1: { r: 1, g: 1, b: 1, a: 0.5 }, 2: { type: 'VARIABLE_ALIAS', id: 'a' } } },
      c: { id: 'c', name: 'gap', resolvedType: 'FLOAT', valuesByMode: { 1: 8 } },
    },
  },
}
const files = {
  'my api.yaml': stringify(api),
  'api.json': JSON.stringify(api),
  'theme.json': JSON.stringify(tokens),
  'figma.json': JSON.stringify(figma),
  'secret.json': '{"token": {"value": "hunter2", "type": "bearer"}}',
  'broken.yaml': 'key: hunter2: [',
  '.env': 'KEY=hunter2',
}
const attach = async (target, title) => (await load('t.yaml', stringify({ title, attachments: [target] }), files)).attachments[0]
const operations = ({ text }) => Object.entries(parse(text).paths).flatMap(([path, item]) => ['get', 'delete'].filter((method) => item[method]).map((method) => `${method} ${path}`))

test('an operation comes with all that it refers to, and nothing else', async () => {
  const { kind, name, text } = await attach('api.json', 'Build `GET /api/orders/:orderId`.')
  const { delete: _, ...item } = api.paths['/orders/{id}']
  const { Order, Line } = api.components.schemas
  expect([kind, name]).toEqual(['openapi', 'api.json'])
  expect(parse(text)).toEqual({
    openapi: '3.1.0',
    paths: { '/orders/{id}': item },
    components: { parameters: api.components.parameters, securitySchemes: { session: { type: 'apiKey' } }, schemas: { Order, Line } },
  })
})

test.each([
  ['api.json', 'Build /orders/[id]', ['get /orders/{id}', 'delete /orders/{id}']],
  ['api.json', 'Call getOrder', ['get /orders/{id}']],
  ['api.json', 'Show an invoice', ['get /invoices']],
  ['api.json#/paths/~1orders~1{id}/delete', 'Show an invoice', ['delete /orders/{id}']],
  ['api.json#/paths/~1invoices', 'Build it', ['get /invoices']],
  ['api.json', 'Build it', ['get /orders/{id}', 'delete /orders/{id}', 'get /invoices']],
])('%s for %j', async (target, title, expected) => expect(operations(await attach(target, title))).toEqual(expected))

test.each([
  ['theme.json', 'Use --color-brand', 'color.brand (color): {color.blue}\ncolor.blue (color): #00f'],
  ['theme.json', 'Restyle the buttons', 'button.fill (color): {"$ref":"#/color/brand/$value"}\ncolor.brand (color): {color.blue}\ncolor.blue (color): #00f'],
  ['theme.json#space', 'Restyle the buttons', 'space.small (dimension): {"value":4,"unit":"px"}'],
  ['figma.json', 'Use card/fill', 'card.fill (color): {"Light":"#ffffff80","Dark":"{grey.900}"}\ngrey.900 (color): #000033'],
])('%s for %j follows aliases', async (target, title, text) => expect(await attach(target, title)).toMatchObject({ kind: 'design-tokens', text }))

test('front matter and visible links attach; links to other files do not', async () => {
  const text = '---\ndesign_tokens: theme.json\n---\n# T\n[a](my%20api.yaml) [b](./theme.json) [c](secret.json) [d](gone.json) [e](.env) <!-- [f](api.json) -->'
  expect((await load('t.md', text, files)).attachments.map(({ name }) => name)).toEqual(['theme.json', 'my api.yaml'])
  await expect(load('t.md', '# T\n[spec](openapi.yaml)')).rejects.toMatchObject({ code: 'bad-attachment' })
})

test.each(['secret.json', 'broken.yaml', '.env', 'gone.json', 'api.json/x.json', 'api.json#nothing', 'https://example.com/api.json'])('%s cannot be attached', async (target) => {
  await expect(attach(target, 'T')).rejects.toMatchObject({ code: 'bad-attachment', message: expect.not.stringContaining('hunter2') })
})

test('a large document is sliced, or refused if the ticket is about none of it', async () => {
  const paths = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`/thing${index}`, { get: { summary: 'Read one widget' } }]))
  const large = (title) => load('t.yaml', stringify({ title, openapi: 'a.json' }), { 'a.json': JSON.stringify({ openapi: '3.0.0', paths }) })
  expect(operations((await large('Fix /thing77')).attachments[0])).toEqual(['get /thing77'])
  await expect(large('Fix it')).rejects.toMatchObject({ code: 'too-large' })
})
