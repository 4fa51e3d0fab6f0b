import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyEdits } from '../../src/patch/apply.ts'
import { proseOf } from '../../src/patch/prose.ts'
import { apply, edit, treeOf } from './support.ts'

const settings = { seed: 1, numRuns: 400 }
const words = fc.array(fc.constantFrom('a', ' ', '\t', 'é', '😀', '$&', '`', '\\', '{', '='), { maxLength: 5 }).map((parts) => parts.join(''))
const rows = fc.array(fc.tuple(words, fc.constantFrom('\n', '\r\n')), { minLength: 1, maxLength: 12 })

test('no byte outside a match changes', async () => {
  const property = fc.property(rows, fc.nat(), fc.nat(), fc.array(words, { maxLength: 3 }), fc.constantFrom('', '\uFEFF'), (parts, a, b, added, bom) => {
    const lines = parts.map(([text, end], index) => ({ text: `${text}<${index}>`, end }))
    const [from, to] = [a % lines.length, b % lines.length].sort((x, y) => x - y)
    const bytes = (some) => some.map(({ text, end }) => text + end).join('')
    const [before, after] = [bom + bytes(lines.slice(0, from)), bytes(lines.slice(to + 1))]
    const replace = added.map((text) => `${text}!`).join('\n')
    const result = apply({ f: bom + bytes(lines) }, edit('f', lines.slice(from, to + 1).map(({ text }) => text).join('\n'), replace)).f
    expect(result.slice(0, before.length)).toBe(before)
    expect(result.slice(result.length - after.length)).toBe(after)
    expect(result.slice(before.length, result.length - after.length).replaceAll('\r\n', '\n')).toBe(replace && `${replace}\n`)
  })
  await fc.assert(property, settings)
})

const piece = fc.oneof(
  fc.constantFrom('FILE: a.ts', 'FILE: b.vue', 'FILE: c.yml', 'NODE: script:a', 'NODE: template:p[', 'DELETE: a.ts', 'RENAME: a.ts -> c.json', 'RENAME: ->'),
  fc.constantFrom('<<<<<<< SEARCH', '=======', '>>>>>>> REPLACE', '```', ''),
  fc.tuple(fc.constantFrom('', 'let a', '<p />', ' '), fc.string({ unit: 'binary' })).map(([search, replace]) => edit('a.ts', search, replace).slice(11)),
  fc.string({ unit: 'binary' }),
)
const replies = fc.array(piece, { maxLength: 6 }).chain((pieces) => fc.constantFrom('a.ts', 'b.vue', 'c.yml', 'c.css').map((path) => `FILE: ${path}\n${pieces.join('\n')}`))
const files = { 'a.ts': 'let a\n', 'b.vue': '<template><p /></template>\n' }

test('no reply makes the parser throw', async () => {
  const property = fc.property(replies, (reply) => {
    const result = applyEdits(treeOf(files), reply)
    expect(result.ok || result.errors.length > 0).toBe(true)
    expect(proseOf(reply).length).toBeLessThanOrEqual(reply.length)
  })
  await fc.assert(property, { ...settings, numRuns: 2000 })
})

test('a reply with one bad edit changes nothing, whatever else it holds', async () => {
  const property = fc.property(replies, (reply) => {
    const tree = treeOf(files)
    expect(applyEdits(tree, `${edit('a.ts', 'let a', 'let b')}${reply}\n${edit('absent.ts', 'x', 'y')}`)).toEqual({ ok: false, errors: expect.any(Array) })
    expect(Object.fromEntries(tree.paths.map((path) => [path, tree.read(path).toString()]))).toEqual(files)
  })
  await fc.assert(property, settings)
})
