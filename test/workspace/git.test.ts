import { createHash } from 'node:crypto'
import { chmodSync, existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readText, toChanges } from '../../src/core/tree.ts'
import { openBase } from '../../src/pipeline/base.ts'
import { openRepository } from '../../src/workspace/repository.ts'
import { cli } from '../support/cli.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'
import { commit } from './support.ts'

async function changesIn(dir) {
  const { repository, snapshot } = await openBase(dir)
  return repository.workingChanges(snapshot)
}
const pathsIn = async (dir) => (await changesIn(dir)).map(({ path }) => path)

async function ship(dir, files, branch = 'mergeproof/a') {
  const { repository, snapshot } = await openBase(dir)
  const tree = await repository.writeTree(snapshot, toChanges(files))
  await repository.createBranch(branch, await repository.writeCommit({ parent: snapshot.commit, tree, message: 'Change' }))
}

const withLocal = ['-c', 'protocol.file.allow=always']

function withSubmodule() {
  const dir = createRepo({ files: { 'a.ts': '' } })
  git(dir, ...withLocal, 'submodule', 'add', createRepo({ files: { 'lib.ts': 'one' } }), 'vendor/lib')
  commit(dir)
  return dir
}

test('a dirty checkout keeps its HEAD, index, stash and files, and none of its work enters the branch', async () => {
  const dir = createRepo({ files: { 'a.ts': 'a', 'b.ts': 'b' } })
  writeFiles(dir, { 'a.ts': 'stashed' })
  git(dir, 'stash')
  writeFiles(dir, { 'a.ts': 'staged' })
  git(dir, 'add', '-A')
  writeFiles(dir, { 'a.ts': 'edited', 'new.ts': 'new' })
  const state = () => [readFileSync(join(dir, '.git/index')), git(dir, 'rev-parse', 'HEAD', 'stash'), readFileSync(join(dir, 'a.ts'), 'utf8'), readFileSync(join(dir, 'b.ts'), 'utf8')]
  const before = state()
  expect(await pathsIn(dir)).toEqual(['a.ts', 'new.ts'])
  await ship(dir, { 'b.ts': 'shipped' })
  expect(state()).toEqual(before)
  expect(git(dir, 'diff', '--name-only', 'main', 'mergeproof/a')).toBe('b.ts')
})

test('the change holds renames, deletions, modes and links, and no ignored or local file', async () => {
  const dir = createRepo({ files: { '.gitignore': 'dist\n', 'old.ts': 'export const moved = true\n', 'gone.ts': 'x', 'run.sh': 'y' } })
  renameSync(join(dir, 'old.ts'), join(dir, 'new.ts'))
  chmodSync(join(dir, 'run.sh'), 0o755)
  symlinkSync('new.ts', join(dir, 'link'))
  writeFiles(dir, { 'gone.ts': null, 'dist/a.js': '1', '.env': 'A=1', '.env.example': 'A=', 'node_modules/a/index.js': '2' })
  expect((await changesIn(dir)).map(({ path, content, mode, renamedFrom }) => [path, content ? (renamedFrom ?? mode) : 'deleted'])).toEqual([
    ['.env.example', 'file'], ['gone.ts', 'deleted'], ['link', 'symlink'], ['new.ts', 'old.ts'], ['old.ts', 'deleted'], ['run.sh', 'executable'],
  ])
})

test('paths are literal', async () => {
  const odd = ['pages/[id].vue', 'pages/[[org]]/[...slug].vue', 'pages/~[user]/(group)/a b.vue', '-n', ':(top)a', '*', 'é\n"ü".ts']
  const dir = createRepo({ files: Object.fromEntries([...odd, 'pages/i.vue'].map((path) => [path, 'old'])) })
  const edits = Object.fromEntries(odd.map((path) => [path, `new ${path}`]))
  await ship(dir, edits)
  const { snapshot } = await openBase(dir, 'mergeproof/a')
  expect(Object.fromEntries(snapshot.paths.map((path) => [path, readText(snapshot, path)]))).toEqual({ ...edits, 'pages/i.vue': 'old' })
  writeFiles(dir, edits)
  expect(await pathsIn(dir)).toEqual(odd.toSorted())
})

test('line ends that git converts are no change, and CRLF that it keeps stays', async () => {
  const dir = createRepo({ files: { 'kept.ts': 'a\r\nb\r\n', 'converted.ts': 'a\nb\n' } })
  git(dir, 'config', 'core.autocrlf', 'true')
  writeFiles(dir, { 'converted.ts': 'a\r\nb\r\n' })
  expect(await pathsIn(dir)).toEqual([])
  writeFiles(dir, { 'converted.ts': 'a\r\nc\r\n', 'kept.ts': 'a\r\nc\r\n' })
  expect((await changesIn(dir)).map(({ content }) => String(content))).toEqual(['a\nc\n', 'a\r\nc\r\n'])
})

test("no hook, filter or file monitor of the repository's runs on the host", async () => {
  const dir = createRepo({ files: { '.gitattributes': '*.ts filter=mine\n', 'a.ts': 'a' } })
  const mark = join(scratch(), 'ran')
  const script = `#!/bin/sh\ntouch ${mark}\n`
  for (const name of ['reference-transaction', 'post-index-change']) {
    writeFiles(dir, { [`.git/hooks/${name}`]: script })
    chmodSync(join(dir, '.git/hooks', name), 0o755)
  }
  for (const key of ['filter.mine.clean', 'filter.mine.smudge', 'core.fsmonitor']) git(dir, 'config', key, `touch ${mark}; cat`)
  writeFiles(dir, { 'a.ts': 'b' })
  expect(await pathsIn(dir)).toEqual(['a.ts'])
  await ship(dir, { 'a.ts': 'c' })
  expect(existsSync(mark)).toBe(false)
  git(dir, 'branch', 'by-hand')
  expect(existsSync(mark)).toBe(true)
})

test('a submodule is filled, its edits are part of the change, and a run cannot commit into it', async () => {
  const dir = withSubmodule()
  const { snapshot } = await openBase(dir)
  expect(readFileSync(join(await snapshot.materialise(), 'vendor/lib/lib.ts'), 'utf8')).toBe('one')
  writeFiles(dir, { 'vendor/lib/lib.ts': 'two' })
  expect(await pathsIn(dir)).toEqual(['vendor/lib/lib.ts'])
  await expect(ship(dir, { 'vendor/lib/lib.ts': 'three' })).rejects.toThrow('belongs to the submodule vendor/lib')
})

test('a submodule that was never fetched fails by name', async () => {
  const clone = scratch()
  git(clone, 'clone', '-q', withSubmodule(), '.')
  await expect(openBase(clone)).rejects.toThrow(/vendor\/lib is not on this machine.*submodule update/)
})

test('an LFS file is filled from the objects on this machine, and is no change', async () => {
  const content = 'a large picture'
  const id = createHash('sha256').update(content).digest('hex')
  const dir = createRepo({ files: { 'a.png': `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize 15\n` } })
  writeFiles(dir, { 'a.png': content, [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: content })
  expect(readFileSync(join(await (await openBase(dir)).snapshot.materialise(), 'a.png'), 'utf8')).toBe(content)
  expect(await pathsIn(dir)).toEqual([])
})

test('a linked worktree, a sub-folder, and the variables of a calling hook', async () => {
  const dir = createRepo({ files: { 'app/a.ts': 'a' } })
  const linked = join(scratch(), 'linked')
  git(dir, 'worktree', 'add', '-q', linked)
  writeFiles(linked, { 'app/a.ts': 'b' })
  vi.stubEnv('GIT_DIR', join(dir, '.git'))
  vi.stubEnv('GIT_INDEX_FILE', join(dir, 'nowhere'))
  onTestFinished(() => void vi.unstubAllEnvs())
  expect((await openRepository(join(linked, 'app'))).prefix).toBe('app')
  expect(await pathsIn(join(linked, 'app'))).toEqual(['app/a.ts'])
})

test("verify --base does not take the base branch's later work for part of the change", async () => {
  const dir = createRepo({ files: { 'a.md': 'a' } })
  git(dir, 'branch', 'feature')
  commit(dir, { 'later.md': 'later' })
  git(dir, 'checkout', '-q', 'feature')
  commit(dir, { 'a.md': 'b' })
  expect((await cli(['verify', '--repo', dir, '--base', 'main', '--json'])).json.changed).toEqual(['a.md'])
})

test('a branch is never overwritten, and bad input names its cause', async () => {
  const dir = createRepo({ files: { 'a.ts': 'a' } })
  await expect(ship(dir, { 'a.ts': 'b' }, 'main')).rejects.toThrow('already exists')
  await expect(ship(dir, { 'a.ts': 'b' }, 'a..b')).rejects.toThrow('not a valid branch name')
  await expect(ship(dir, { '.GIT/config': '' })).rejects.toThrow('not a path inside')
  await expect(openBase(dir, '--all')).rejects.toThrow('"--all" is not a commit')
  const empty = scratch()
  await expect(openBase(empty)).rejects.toThrow('not in a git checkout')
  git(empty, 'init', '-q')
  await expect(openBase(empty)).rejects.toThrow('no commits yet')
})
