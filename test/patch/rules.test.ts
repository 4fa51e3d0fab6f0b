import { expect, test } from 'vitest'
import { applyEdits } from '../../src/patch/apply.ts'
import { apply, block, codeOf, edit, treeOf } from './support.ts'

const files = { 'a.txt': 'one\n', 'dir/b.txt': 'two\n', link: { content: 'dir', mode: 'symlink' } }
const everyUseOf = (path) => [edit(path, '', 'x'), edit(path, 'two', 'x'), `DELETE: ${path}`, `RENAME: ${path} -> c.txt`, `RENAME: a.txt -> ${path}`]

test.each(['../x', 'dir/../a.txt', '/x', '~/x', 'C:/x', 'dir\\b.txt', '.git/config', 'dir/.GIT/hooks/x', 'dir/.git', '.git./x', 'GIT~1/x', '.g\u200Cit/x', 'dir//b', 'dir/'])(
  'the path %j is refused in every edit',
  (path) => expect(new Set(everyUseOf(path).map((reply) => codeOf(files, reply)))).toEqual(new Set(['unsafe-path'])),
)

test.each(['link', 'link/b.txt'])('%s is refused as a link', (path) => {
  expect(new Set(everyUseOf(path).map((reply) => codeOf(files, reply)))).toEqual(new Set(['symlink']))
})

test.each([
  ['ok', edit('.github/a..b.txt', '', 'x') + edit('.gitignore', '', 'x')],
  ['file-exists', edit('a.txt', '', 'x')],
  ['file-exists', edit('dir', '', 'x')],
  ['file-exists', edit('a.txt/x', '', 'x')],
  ['file-exists', edit('n/x', '', 'x') + edit('n', '', 'x')],
  ['file-exists', edit('n', '', 'x') + block('', 'y')],
  ['file-exists', 'RENAME: a.txt -> dir/b.txt'],
  ['file-not-found', edit('b.txt', 'two', 'x')],
  ['file-not-found', 'DELETE: dir'],
  ['file-not-found', `DELETE: a.txt\n${edit('a.txt', 'one', 'x')}`],
])('%s: %j', (code, reply) => expect(codeOf(files, reply)).toBe(code))

test('a rename keeps the mode and any encoding, and the new path can be edited', () => {
  const tree = treeOf({ 'run.sh': { content: 'one\n', mode: 'executable' }, old: Buffer.from([0xe9]) })
  expect(applyEdits(tree, `RENAME: run.sh -> bin/run.sh\n${block('one', '1')}RENAME: old -> new`).changes).toEqual([
    { path: 'bin/run.sh', content: Buffer.from('1\n'), mode: 'executable', renamedFrom: 'run.sh' },
    { path: 'run.sh', content: null, mode: 'executable' },
    { path: 'new', content: Buffer.from([0xe9]), mode: 'file', renamedFrom: 'old' },
    { path: 'old', content: null, mode: 'file' },
  ])
})

test('edits that cancel out change nothing, and an empty file can be filled', () => {
  expect(apply(files, `${edit('n', '', 'x')}DELETE: n\n${edit('a.txt', 'one', 'one')}`)).toEqual({})
  expect(apply({ empty: '' }, edit('empty', '', 'x'))).toEqual({ empty: 'x\n' })
})

test.each(['latin1', 'utf16le'])('a %s file is refused by name', (encoding) => {
  expect(apply({ 'old.txt': Buffer.from('one\ncafé\n', encoding) }, edit('old.txt', 'one', '1'))).toMatchObject([{ code: 'not-utf8', path: 'old.txt' }])
})

test('each faulty file is reported once, and the sound one is not applied', () => {
  const reply = edit('new.txt', '', 'x') + edit('a.txt', 'eins', '1') + block('1', '2') + edit('dir/b.txt', 'zwei', '2')
  expect(apply(files, reply).map(({ path }) => path)).toEqual(['a.txt', 'dir/b.txt'])
})

test.each([
  ['a.ts', 'const a: number = 1', 'const a: = 1'],
  ['a.js', 'const a = <b />', 'const a: number = 1'],
  ['a.vue', '<script setup lang="ts">let a: 1</script>', '<script setup lang="ts">let a:</script>'],
  ['a.vue', '<template><p /></template>', '<template><p></template>'],
  ['a.vue', '<template>{{ (a as B)!.c }}</template>', '<template>{{ a + }}</template>'],
  ['a.vue', '<template><p @click="a(); b()" /></template>', '<template><p @click="a(" /></template>'],
  ['a.vue', '<template><p v-for="({ a }, i) in b" #c="{ d = 1 }" /></template>', '<template><p v-for="a in b." /></template>'],
  ['a.vue', '<template><p v-if="a" /><p v-else /></template>', '<template><p v-if="a ===" /></template>'],
  ['a.vue', '<template><p /></template><style lang="scss">// {\n</style>', '<template><p /></template><style>a {</style>'],
  ['a.json', '{"a": 1}', '{"a": 1,}'],
  ['a.json', '{"a": 1}', '{"a": 1} // one'],
  ['tsconfig.app.json', '{"a": 1,} // one', '{"a" 1}'],
  ['a.yml', 'a: 1\n---\na: !custom 2', 'a: [1'],
  ['a.yaml', 'a: 1\nb: 2', 'a: 1\na: 2'],
  ['a.css', '@import "tailwindcss"; a { @apply p-2; &:hover { top: 0 } }', 'a { top: 0'],
])('%s must parse: %j does, %j does not', (path, sound, broken) => {
  expect(codeOf({}, edit(path, '', sound))).toBe('ok')
  expect(codeOf({}, edit(path, '', broken))).toBe('syntax-error')
  expect(codeOf({ [path]: `\uFEFF${sound}\n` }, edit(path, sound, broken))).toBe('syntax-error')
})

test('only the end result must parse, and only if the file did before', () => {
  expect(codeOf({ 'a.ts': 'a()\nb()\n' }, edit('a.ts', 'a()', '{ a()') + block('b()', 'b() }'))).toBe('ok')
  expect(codeOf({ 'a.ts': 'a(\nb()\n' }, edit('a.ts', 'b()', 'c()'))).toBe('ok')
})

test.each([
  '// ...', '// ... existing code ...', '/* … rest of the file */', '// rest of the function remains the same', '// (other methods unchanged)',
  '// Existing code here', '// ...existing imports', '// other routes...', '// handlers omitted for brevity', 'function f() { /* ... */ }', '// same as before',
  '// ... keep existing code (the form)', '// The rest of the code is unchanged.', '/*\n * ... existing code ...\n */',
])('%j is an elision', (comment) => expect(codeOf({ 'a.ts': 'a()\n' }, edit('a.ts', 'a()', `b()\n${comment}`))).toBe('elision'))

test.each([
  '// Existing users keep their role', '// The rest of the file assumes a session', '// Wait for it...', '// ...and then save the file', '// Keep existing behaviour',
  '// Other roles are unchanged by this call', '// Remaining time', '// Original content', '// Other props', "f('// ... existing code ...')", 'f(`\n// ...\n`)', 'f(...rest)',
  '// ...args holds the options', '// Other errors are rethrown',
])('%j is not', (comment) => expect(codeOf({ 'a.ts': 'a()\n' }, edit('a.ts', 'a()', `b()\n${comment}`))).toBe('ok'))

test('elisions count in every language, but only when new', () => {
  expect(codeOf({}, edit('a.vue', '', '<template><!-- ... rest of template --></template>'))).toBe('elision')
  expect(codeOf({}, edit('a.yml', '', 'a: 1\n# ... existing config'))).toBe('elision')
  expect(codeOf({}, edit('a.md', '', '```ts\n// ...\n```'))).toBe('ok')
  expect(codeOf({ 'a.ts': '// ...\r\na()\r\n' }, edit('a.ts', '// ...\na()', '// ...\nb()'))).toBe('ok')
  expect(codeOf({ 'a.ts': '// ...\na()\n' }, edit('a.ts', 'a()', '// ...'))).toBe('elision')
})

const calls = (from, to) => Array.from({ length: to - from }, (_, index) => `f(${from + index})`).join('\n')
const source = (length) => `function all() {\n${calls(0, length - 2)}\n}`

test.each([
  ['one block', (length) => edit('a.ts', source(length), 'g()')],
  ['several blocks', (length) => edit('a.ts', calls(0, 60), 'g()') + block(calls(60, length - 2), 'h()')],
  ['a node', () => edit('a.ts', '', 'g()', 'script:all')],
  ['delete and create', () => `DELETE: a.ts\n${edit('a.ts', '', 'g()')}`],
  ['rename and create', () => `RENAME: a.ts -> old.ts\n${edit('a.ts', '', 'g()')}`],
  ['create and rename', () => `${edit('new.ts', '', 'g()')}DELETE: a.ts\nRENAME: new.ts -> a.ts`],
  ['rename and one block', (length) => `RENAME: a.ts -> b.ts\n${edit('b.ts', source(length), 'g()')}`],
  ['emptying and filling', (length) => edit('a.ts', source(length), '') + block('', 'g()')],
])('a rewrite by %s is allowed up to 120 lines', (_, reply) => {
  expect(codeOf({ 'a.ts': `${source(120)}\n` }, reply(120))).toBe('ok')
  expect(codeOf({ 'a.ts': `${source(121)}\n` }, reply(121))).toBe('rewrite')
})

test('a long file can be created, deleted, or changed by half', () => {
  expect(codeOf({ 'a.ts': source(200), 'b.ts': source(200) }, `DELETE: b.ts\n${edit('a.ts', calls(0, 100), 'g()')}${edit('c.ts', '', source(300))}`)).toBe('ok')
})

test("a redactor's mark is never written in place of the value that it hides", () => {
  const maps = { 'a.ts': `export const maps = { key: 'AIza${'b1'.repeat(17)}c', zoom: 1 }\n` }
  expect(codeOf(maps, edit('a.ts', '', "export const maps = { key: '[redacted:google-key]', zoom: 2 }", 'script:maps'))).toBe('redacted')
  expect(codeOf({ 'a.md': '[redacted:jwt]\nold\n' }, edit('a.md', 'old', 'new'))).toBe('ok')
})
