import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toChanges } from '../../src/core/tree.ts'
import { runGenerators } from '../../src/workspace/generate.ts'
import { runHooks } from '../../src/workspace/hooks.ts'
import { writeFiles } from '../support/repo.ts'
import { installed } from './support.ts'

const texts = (changes) => Object.fromEntries(changes.map(({ path, content }) => [path, String(content)]))

test('a generator yields what it wrote, and is refused if it is unstable, rewrites a migration or fails', async () => {
  const generators = {
    migration: 'cp schema.txt "migrations/1_$MIGRATION_NAME.sql"; touch ignored.log',
    unstable: 'echo x >> out.txt',
    rewriting: 'echo x > migrations/0.sql',
    quiet: 'echo "Error: no such table"',
  }
  const app = await installed({ 'package.json': {}, '.gitignore': '*.log', 'migrations/0.sql': 'old', 'mergeproof.yaml': { generators } })
  const run = (name) => runGenerators({ ...app, changes: toChanges({ 'schema.txt': 'new' }), names: [name], label: 'Add $(tags)!' })
  expect(texts((await run('migration')).changes)).toEqual({ 'migrations/1_add_tags.sql': 'new' })
  const codes = { unstable: 'generator-unstable', rewriting: 'generator-locked-file', quiet: 'generator-failed', toString: 'generator-unknown' }
  for (const [name, code] of Object.entries(codes)) expect(await run(name)).toMatchObject({ changes: [], diagnostics: [{ code }] })
})

test('the pre-commit hook runs in the sandbox on the staged change, and may mend or refuse it', async () => {
  const hook = 'cd /repo\nfor file in $(git diff --cached --name-only); do sed -i s/teh/the/ $file; if grep -H TODO $file; then exit 1; fi; done'
  const app = await installed({ 'package.json': {}, '.husky/pre-commit': hook, 'old.txt': 'TODO' })
  const mended = await runHooks({ ...app, changes: toChanges({ 'a.txt': 'teh end' }) })
  expect([texts(mended.changes), mended.diagnostics, mended.ran]).toEqual([{ 'a.txt': 'the end' }, [], ['.husky/pre-commit']])
  expect((await runHooks({ ...app, changes: toChanges({ 'a.txt': 'TODO' }) })).diagnostics).toMatchObject([{ code: 'pre-commit-hook', path: 'a.txt' }])
})

test("git's own hook file is found, and one that always fails is said to prove nothing", async () => {
  const app = await installed({ 'package.json': {} })
  writeFiles(app.repository.root, { '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' })
  chmodSync(join(app.repository.root, '.git/hooks/pre-commit'), 0o755)
  expect(await runHooks({ ...app, changes: toChanges({ 'a.txt': 'a' }) })).toMatchObject({ diagnostics: [], ran: [expect.stringContaining('proves nothing')] })
})
