/** Turns real commits into tasks: the parent's files with no history, the message as the ticket, the commit's tests as hidden tests. */
import { existsSync, readFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { stringify } from 'yaml'
import { configFile } from '../src/core/config.ts'
import { shellWord } from '../src/core/format.ts'
import { isTestCode, isTestFile } from '../src/core/paths.ts'
import { type Change, emptyTree, toChanges } from '../src/core/tree.ts'
import { createFile } from '../src/workspace/files.ts'
import { openRepository } from '../src/workspace/repository.ts'
import { changesBetween } from './task.ts'

const { values, positionals: commits } = parseArgs({
  allowPositionals: true,
  options: { repo: { type: 'string' }, out: { type: 'string' }, config: { type: 'string' }, command: { type: 'string', default: 'vitest run' } },
})
if (!values.repo || !values.out || commits.length === 0) {
  console.error('Usage: node eval/from-commits.ts --repo DIR --out DIR [--config MERGEPROOF_YAML] [--command TEST_COMMAND] COMMIT...')
  process.exit(2)
}

/** A snapshot file is run through its test. */
const testOf = (path: string) => path.replace(/__snapshots__\/(.*)\.snap$/, '$1')

/** Files go into a folder of this name, and deletions into the edits beside it. */
function asOverlay(name: string, changes: Change[]): Change[] {
  const deletions = changes.filter(({ content }) => !content).map(({ path }) => `DELETE: ${path}\n`).join('')
  return [...changes.filter(({ content }) => content).map((change) => ({ ...change, path: join(name, change.path) })), ...toChanges(deletions ? { [`${name}.txt`]: deletions } : {})]
}

const repository = await openRepository(values.repo)
const category = basename(repository.root)
for (const ref of commits) {
  const id = await repository.resolveCommit(ref)
  const dir = resolve(values.out, `${category}-${id.slice(0, 8)}`)
  const { parents, message } = await repository.readCommit(id)
  const [before, after] = await Promise.all([repository.snapshot(parents[0] ?? id), repository.snapshot(id)])
  const changes = changesBetween(before, after)
  const tests = [...new Set(changes.map(({ path }) => testOf(path)))].filter((path) => isTestFile(path) && after.mode(path))
  if (existsSync(dir)) {
    console.error(`${dir} exists already.`)
    process.exitCode = 1
    continue
  }
  // The tests that are run are always the commit's, whatever a candidate does to them.
  const hidden = changesBetween(emptyTree, after).filter(({ path }) => tests.includes(testOf(path)))
  const files = [
    ...asOverlay('app', changesBetween(emptyTree, before).filter(({ path }) => !values.config || path !== configFile)),
    ...asOverlay('hidden', [...hidden, ...changes.filter(({ path }) => isTestCode(path) && !hidden.some((file) => file.path === path))]),
    ...asOverlay('reference', changes.filter(({ path }) => !isTestCode(path))),
    ...toChanges({
      ...(values.config && { [`app/${configFile}`]: readFileSync(values.config, 'utf8') }),
      'ticket.md': `# ${message.replace(/^[\w-]+-by: .*$/gim, '').trim()}\n`,
      'task.yaml': stringify({ version: 1, app: 'app', category, command: tests.length > 0 ? [values.command, ...tests.map(shellWord)].join(' ') : undefined }),
    }),
  ]
  for (const { path, content, mode } of files) createFile(join(dir, path), content!, mode)
  console.log(tests.length > 0 ? dir : `${dir} needs an acceptance.js, since the commit changes no test.`)
}
