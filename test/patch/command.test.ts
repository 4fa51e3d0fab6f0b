import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'
import { edit } from './support.ts'

test('apply writes to the working tree, with literal paths and modes kept', async () => {
  const repo = createRepo({ files: { 'p/[id].ts': 'a()\n', 'p/i.ts': 'a()\n', 'old.txt': 'x', 'gone.txt': 'y' } })
  chmodSync(join(repo, 'p/[id].ts'), 0o750)
  const cwd = scratch()
  writeFiles(cwd, { 'edits.txt': `${edit('p/[id].ts', 'a()', 'b()')}${edit('n/new.ts', '', 'c()')}DELETE: gone.txt\nRENAME: old.txt -> new.txt` })
  const { code, json } = await cli(['apply', 'edits.txt', '--repo', repo, '--json'], { cwd })
  expect([code, json.ok, json.errors, json.files.map(({ action }) => action)]).toEqual([0, true, [], ['edit', 'create', 'delete', 'rename']])
  expect(git(repo, 'status', '--short')).toBe('D gone.txt\n D old.txt\n M p/[id].ts\n?? n/\n?? new.txt')
  expect(readFileSync(join(repo, 'p/[id].ts'), 'utf8')).toBe('b()\n')
  expect(statSync(join(repo, 'p/[id].ts')).mode & 0o777).toBe(0o750)
})

test('a refused reply leaves the disk alone, ignored files and ignored links included', async () => {
  const repo = createRepo({ files: { 'a.txt': 'one\n', '.gitignore': '.env\nout\n', '.env': 'KEY=1\n' } })
  const elsewhere = scratch()
  symlinkSync(elsewhere, join(repo, 'out'))
  const input = edit('a.txt', 'one', '1') + edit('.env', '', 'KEY=2') + edit('out/x.txt', '', 'x')
  const { code, json } = await cli(['apply', '-', '--json'], { cwd: repo, input })
  expect([code, json.ok]).toEqual([1, false])
  expect(json.errors).toMatchObject([{ code: 'file-exists', path: '.env' }, { code: 'symlink', path: 'out/x.txt' }])
  expect([git(repo, 'status', '--short'), readFileSync(join(repo, '.env'), 'utf8'), readdirSync(elsewhere)]).toEqual(['', 'KEY=1\n', []])
})

test('a dry run shows the diff, in a folder without git too', async () => {
  const cwd = scratch()
  writeFiles(cwd, { 'a.txt': 'one\n' })
  const { code, stdout } = await cli(['apply', '-', '--dry-run'], { cwd, input: edit('a.txt', 'one', '1') })
  expect([code, readFileSync(join(cwd, 'a.txt'), 'utf8')]).toEqual([0, 'one\n'])
  expect(stdout).toContain('-one\n+1\n')
})

test('a missing edit file is bad usage', async () => {
  const { code, stderr } = await cli(['apply', 'absent.txt'], { cwd: scratch() })
  expect([code, stderr]).toEqual([2, 'mergeproof: There is no file absent.txt.\n'])
})
