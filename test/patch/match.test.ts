import { expect, test } from 'vitest'
import { apply, codeOf, edit } from './support.ts'

test.each([
  ['CRLF ends', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc\r\n'],
  ['mixed ends', 'a\nb\r\nc\nd\r\n', 'b', 'x\ny', 'a\nx\r\ny\r\nc\nd\r\n'],
  ['mixed ends, when the last line goes', 'a\r\nb\n', 'b', '', 'a\r\n'],
  ['a BOM and accents', '\uFEFFcafé\n😀 b\n', 'café', 'thé', '\uFEFFthé\n😀 b\n'],
  ['no final newline', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['no final newline, when the last line goes', 'a\nb', 'b', '', 'a'],
  ['a blank line, when the others go', 'a\n\n', 'a', '', '\n'],
  ['the rest of a line', 'let a = f(1) // one\n', 'f(1)', 'g(2)', 'let a = g(2) // one\n'],
  ['a longer line that begins alike', 'a.b\na.b.c\n', 'a.b', 'x', 'x\na.b.c\n'],
  ['its lines apart, when SEARCH has a stray blank line', 'a\nb\n', 'a\n', 'x', 'x\nb\n'],
])('a file keeps %s', (_, before, search, replace, after) => {
  expect(apply({ 'f.txt': before }, edit('f.txt', search, replace))).toEqual({ 'f.txt': after })
})

test.each([
  ['too little', '{\n    if (a) {\n      b\n    }\n}\n', 'if (a) {\n  b\n}', 'if (a) {\n  c\n\n  d\n}', '{\n    if (a) {\n      c\n\n      d\n    }\n}\n'],
  ['too much', 'if (a) {\n  b\n}\n', '    if (a) {\n      b', '    if (c) {\n      d', 'if (c) {\n  d\n}\n'],
  ['too little, on one line', '{\n    a\n}\n', '  a', '  if (b)\n    a', '{\n    if (b)\n      a\n}\n'],
  ['4 spaces for tabs', '{\n\tif (a)\n\t\tb\n}\n', '    if (a)\n        b', '    if (a)\n        if (c)\n            b', '{\n\tif (a)\n\t\tif (c)\n\t\t\tb\n}\n'],
  ['2 spaces for a tab', '{\n\ta\n}\n', '  a', '  if (b)\n    a', '{\n\tif (b)\n\t\ta\n}\n'],
  ['spaces for tabs, with a comment', '\t/**\n\t * a\n\t */\n', '  /**\n   * a', '  /**\n   * b', '\t/**\n\t * b\n\t */\n'],
  ['tabs for spaces', '{\n  a\n}\n', '\ta', '\tif (b)\n\t\ta', '{\n  if (b)\n    a\n}\n'],
  ['steps of 4 for steps of 2', 'a:\n  b:\n    c\n', 'a:\n    b:\n        c', 'a:\n    b:\n        d', 'a:\n  b:\n    d\n'],
])('a SEARCH indented with %s matches, and the replacement follows the file', (_, before, search, replace, after) => {
  expect(apply({ 'f.txt': before }, edit('f.txt', search, replace))).toEqual({ 'f.txt': after })
})

test.each([
  ['indentation that differs unevenly', 'if a:\n  b\nc\n', 'if a:\n  b\n  c'],
  ['part of a word', 'limit = 10\n', 'limit = 1'],
  ['other spacing within a line', 'a  = 1\n', 'a = 1'],
  ['an empty file', '', 'a'],
])('%s is no match', (_, before, search) => expect(codeOf({ 'f.txt': before }, edit('f.txt', search, 'x'))).toBe('no-match'))

test.each([
  ['a\nb\na\n', 'a', '1, 3'],
  ['a\na\na\n', 'a\na', '1, 2'],
  ['a\nb\n  a\n', 'a', '1, 3'],
  ['\ta\n\tb\n\t\ta\n\t\tb\n', 'a\nb', '1, 3'],
])('an ambiguous match in %j gives its lines', (before, search, lines) => {
  expect(apply({ 'f.txt': before }, edit('f.txt', search, 'x'))).toEqual([{ code: 'ambiguous-match', path: 'f.txt', message: expect.stringContaining(`lines ${lines}.`) }])
})

test('a miss shows the nearest 15 lines', () => {
  const lines = Array.from({ length: 200 }, (_, index) => `const value${index + 1} = compute(input)`)
  const [{ code, message }] = apply({ 'f.ts': lines.join('\n') }, edit('f.ts', 'const value150 = calculate(input)', 'x'))
  expect(code).toBe('no-match')
  expect(message.split('\n').slice(1)).toEqual(lines.slice(142, 157).map((line, index) => `${143 + index}|${line}`))
})

test('a miss shows nothing of a secret file', () => {
  expect(apply({ '.env': 'KEY=hunter2\n' }, edit('.env', 'KEY=x', 'y'))).toEqual([{ code: 'no-match', path: '.env', message: expect.not.stringContaining('hunter2') }])
})

const store = `export const useCart = defineStore('cart', {
\tactions: {
\t\tadd() {
\t\t\tsave()
\t\t},
\t\tclear() {
\t\t\tsave()
\t\t},
\t},
})
`

test('NODE limits one block to a node', () => {
  const reply = edit('s.ts', '    clear() {\n      save()\n    },', '    clear() {\n      wipe()\n    },', 'script:clear')
  expect(apply({ 's.ts': store }, reply)).toEqual({ 's.ts': store.replace('clear() {\n\t\t\tsave', 'clear() {\n\t\t\twipe') })
  expect(apply({ 's.ts': store }, edit('s.ts', 'save()', 'push()', 'script:useCart.add'))).toEqual({ 's.ts': store.replace('save', 'push') })
  expect(codeOf({ 's.ts': store }, edit('s.ts', 'clear() {', 'wipe() {', 'script:add'))).toBe('no-match')
})

test.each(['add() {\n  push()\n}', '    add() {\n        push()\n    },'])('NODE with an empty SEARCH replaces the node with %j', (replace) => {
  expect(apply({ 's.ts': store }, edit('s.ts', '', replace, 'script:add'))).toEqual({ 's.ts': store.replace('save', 'push') })
})

test('a node that is replaced by nothing takes its comma and its line along', () => {
  expect(apply({ 's.ts': store }, edit('s.ts', '', '', 'script:add'))).toEqual({ 's.ts': store.replace('\t\tadd() {\n\t\t\tsave()\n\t\t},\n', '') })
})

test("a node's comment is not doubled when the replacement brings one", () => {
  const files = { 'a.ts': '// Licence\n\n/** Old. */\nfunction f() {}\n' }
  expect(apply(files, edit('a.ts', '', '/** New. */\nfunction f(a) {}', 'script:f'))).toEqual({ 'a.ts': '// Licence\n\n/** New. */\nfunction f(a) {}\n' })
  expect(apply(files, edit('a.ts', '', 'function f(a) {}', 'script:f'))).toEqual({ 'a.ts': '// Licence\n\n/** Old. */\nfunction f(a) {}\n' })
})

test('a template element is replaced in a CRLF file with a BOM', () => {
  const page = (body) => `\uFEFF<template>\r\n  <table title="😀">\r\n    ${body}\r\n  </table>\r\n</template>\r\n`
  const reply = edit('p.vue', '', '<tbody>\n  <tr />\n</tbody>', 'template:tbody.rows')
  expect(apply({ 'p.vue': page('<tbody class="rows" />') }, reply)).toEqual({ 'p.vue': page('<tbody>\r\n      <tr />\r\n    </tbody>') })
})

test('a wrong or ambiguous node name gets the names that work', () => {
  expect(apply({ 's.ts': store }, edit('s.ts', '', 'x', 'script:remove'))).toMatchObject([{ code: 'node-not-found', message: expect.stringContaining('script:useCart.actions.add') }])
  expect(apply({ 's.ts': store }, edit('s.ts', '', 'x', 'script:save'))).toMatchObject([{ code: 'ambiguous-node', message: expect.stringContaining('clear.save (line 7)') }])
})
