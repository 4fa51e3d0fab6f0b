import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { countTokens } from '../../src/core/tokens.ts'
import { proseOf } from '../../src/patch/prose.ts'
import { apply, block, codeOf, edit } from './support.ts'

const files = { 'a.txt': 'one\ntwo\n' }
const change = edit('a.txt', 'one', '1')
const changed = { 'a.txt': '1\ntwo\n' }

test.each([
  '**FILE: PATH**', '**FILE:** PATH', '**FILE**: `PATH`', '### FILE: PATH', '`FILE: PATH`', '- FILE: "PATH"', '1. **FILE: `PATH`** (edited)',
  'FILE:PATH', 'FILE: ./PATH  ', '// FILE: PATH', '<!-- FILE: PATH -->', '_FILE: PATH_', 'File: PATH', 'FILE: PATH (modified)', 'FILE: **PATH**:',
  'FILE: [PATH](link)', '## FILE: PATH\n```ts\nFILE: PATH',
])('reads the path from %j', (line) => {
  for (const path of ['a.txt', '__tests__/a_b.txt', '(shop)/my orders/[id].txt', '[...slug].txt']) {
    expect(apply({ [path]: 'one\n' }, `${line.replaceAll('PATH', path)}\n${block('one', '1')}`)).toEqual({ [path]: '1\n' })
  }
})

test.each([
  ['prose and fences', `Here:\n\nFILE: a.txt\n\`\`\`txt\n${block('one', '1')}\`\`\`\nNotes\n=======\n- DELETE: removes an order\nFile: a.txt`],
  ['CRLF and a BOM', `\uFEFF${change.replaceAll('\n', '\r\n')}`],
  ['indentation, as in a list', `1. First\n${change.replace(/^/gm, '   ')}`],
  ['spaces after markers', change.replace(/(SEARCH|=|REPLACE)\n/g, '$1  \n')],
  ['no final newline', change.trimEnd()],
])('a reply may have %s', (_, reply) => expect(apply(files, reply)).toEqual(changed))

test('Markdown escapes in a path are undone', () => {
  expect(apply({ 'p/[id].txt': 'one' }, edit('p/\\[id\\].txt', 'one', '1'))).toEqual({ 'p/[id].txt': '1' })
})

test('blocks apply in order', () => {
  expect(apply(files, change + block('1', 'uno') + block('two', 'dos'))).toEqual({ 'a.txt': 'uno\ndos\n' })
})

test('fences, directives and replacement patterns inside a block are plain text', () => {
  const text = "```sh\nFILE: b.txt\nDELETE: a.txt\n```\n$& $1 $$ $' &amp; \\n"
  expect(apply({ 'README.md': 'one\n' }, edit('README.md', 'one', text))).toEqual({ 'README.md': `${text}\n` })
})

test('a second divider is ambiguous, and longer markers can carry it', () => {
  const text = `Title\n=======\n${block('x', 'y')}end`
  expect(codeOf(files, edit('a.txt', 'one', 'Title\n======='))).toBe('ambiguous-divider')
  expect(apply(files, `FILE: a.txt\n${block('one', text, 9)}`)).toEqual({ 'a.txt': `${text}\ntwo\n` })
})

test('a reply that is cut off anywhere in its second edit applies nothing', () => {
  const second = edit('b.txt', '', 'new').trimEnd()
  for (let length = 'FILE:'.length; length < second.length; length++) {
    expect(codeOf(files, change + second.slice(0, length)), second.slice(0, length)).toMatch(/unclosed-block|missing-block/)
  }
})

test.each([
  ['no-edits', ''],
  ['no-edits', 'It works already.\nFILE: a.txt\n```\n1\n```'],
  ['missing-path', block('one', '1')],
  ['missing-path', `DELETE: a.txt\n${block('one', '1')}`],
  ['missing-path', 'RENAME: a.txt'],
  ['missing-block', `FILE: b.txt\n\`\`\`\nnew\n\`\`\`\n${change}`],
  ['unclosed-block', change.replace('>>>>>>> REPLACE\n', '') + block('two', '2')],
  ['unclosed-block', change.replace('>>>>>>>', '>>>>>>>>')],
  ['malformed-block', change.replace('=======', '========')],
  ['malformed-block', change + block('two', '2', 5)],
  ['malformed-block', edit('a.txt', 'one', '1\n>>>>>>> REPLACE\nmore')],
  ['too-large', 'x'.repeat(4_000_001)],
  ['too-large', 'DELETE: a.txt\n'.repeat(5001)],
])('refuses with %s (%#)', (code, reply) => expect(codeOf(files, reply)).toBe(code))

test('prose is what lies outside the edits', () => {
  expect(proseOf(`DISPUTE: the test is wrong\n\`\`\`ts\n${edit('a.txt', 'one', 'DISPUTE: inside')}\`\`\`\nDone.`)).toBe('DISPUTE: the test is wrong\nDone.')
})

test('the guide for models is short, and its example applies', () => {
  const guide = readFileSync(new URL('../../prompts/edits.md', import.meta.url), 'utf8')
  expect(countTokens(guide)).toBeLessThan(260)
  const example = guide.slice(0, guide.indexOf('\n- '))
  const path = 'app/utils/price.ts'
  expect(apply({ [path]: `${example.split('\n')[4]}\n` }, example)).toEqual({ [path]: 'their replacement\n' })
})
