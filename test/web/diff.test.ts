import { generateKeyPairSync } from 'node:crypto'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { redactDiff } from '../../src/pipeline/report.ts'
import { unifiedDiff } from '../../src/workspace/diff.ts'
import { filesOf, rowsOf } from '../../web/lib/diff.ts'
import { highlight } from '../../web/lib/highlight.ts'

const piece = fc.constantFrom('<script>', '</script>', '<span class="x">', '</span>', '&amp;', '&', '"', "'", '`', '/*', '*/', 'const a', ' ', '-- a/x', '++ b/x', '@@', '\\', 'diff --git a b', '\u2028')
const lines = fc.array(fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('')), { minLength: 1, maxLength: 12 })

it('shows each line of any diff with its own text and number', async () => {
  const property = fc.property(fc.constantFrom('a.vue', 'a b.ts', 'é".css', 'constructor', 'a.json'), lines, lines, (path, before, after) => {
    fc.pre(before.join('\n') !== after.join('\n'))
    const files = filesOf(unifiedDiff(withChanges(emptyTree, toChanges({ [path]: before.join('\n') })), toChanges({ [path]: after.join('\n') })))
    expect(files.map((file) => file.path)).toEqual([path])
    const rows = files[0].hunks.flatMap((hunk) => rowsOf(path, hunk))
    expect(rows.length).toBeGreaterThan(0)
    for (const row of rows) expect(row.tokens.map(({ text }) => text).join('')).toBe(row.after ? after[row.after - 1] : before[row.before - 1])
  })
  await fc.assert(property, { seed: 7, numRuns: 300 })
})

it('names what happened to files with no lines to show', () => {
  const base = withChanges(emptyTree, toChanges({ 'gone.ts': 'a\n', 'old.ts': 'b\n', 'run.sh': 'c\n' }))
  const diff = unifiedDiff(base, [
    { path: 'gone.ts', content: null, mode: 'file' },
    { path: 'logo.png', content: Buffer.from([0, 1]), mode: 'file' },
    { path: 'old.ts', content: null, mode: 'file' },
    { path: 'new name.ts', content: Buffer.from('b\n'), mode: 'file', renamedFrom: 'old.ts' },
    { path: 'run.sh', content: Buffer.from('c\n'), mode: 'executable' },
  ])
  expect(Object.fromEntries(filesOf(diff).map(({ path, remarks }) => [path, remarks.join()]))).toEqual({
    'gone.ts': 'deleted',
    'logo.png': 'new,binary',
    'new name.ts': 'renamed from old.ts',
    'run.sh': 'mode 100644 → 100755',
  })
})

it('keeps a diff readable when a secret of several lines is taken out', () => {
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
  const diff = redactDiff(unifiedDiff(emptyTree, toChanges({ 'key.ts': `const key = \`${key}\`\nlast()\n` })))
  expect(diff).not.toContain(key.split('\n')[1])
  expect(filesOf(diff)).toMatchObject([{ path: 'key.ts', added: 5 }])
  expect(filesOf(diff.replace('+last()\n', 'last()\n'))[0].hunks[0].lines).toContain(' last()')
})

it.each([[['const a = 1']], [['const a = 1', '</script>', '<template>']]])("highlights a hunk that begins inside a component's script: %j", (hunk) => {
  expect(highlight('A.vue', hunk)[0][0]).toEqual({ text: 'const', kind: 'keyword' })
})
