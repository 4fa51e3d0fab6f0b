import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { configSchema, readConfig } from '../../src/core/config.ts'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { projectRoot } from '../support/repo.ts'

const read = (text, name = 'mergeproof.yaml') => readConfig(withChanges(emptyTree, toChanges({ [name]: text })))

test('mergeproof.schema.json is the schema that the code checks (`scripts/test test/core/config --update` rewrites it)', async () => {
  const schema = z.toJSONSchema(configSchema.meta({ title: 'mergeproof.yaml' }), { io: 'input', target: 'draft-7' })
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(join(projectRoot, 'mergeproof.schema.json'))
})

test('the manual names every key, and each of its examples is valid', () => {
  const page = readFileSync(join(projectRoot, 'docs/configuration.md'), 'utf8')
  for (const key of Object.keys(configSchema.shape)) expect(page).toContain(`| \`${key}\` |`)
  const examples = [...page.matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => read(text))
  expect(examples.length).toBeGreaterThan(2)
})

test('an empty file means the defaults, and plain values become text', () => {
  expect(read('# nothing yet\n')).toEqual(readConfig(emptyTree))
  expect(read('\uFEFFenv: { PORT: 80, DEBUG: false }\r\n').env).toEqual({ PORT: '80', DEBUG: 'false' })
})

test.each([
  ['sandbox: none', /Unrecognized key: "sandbox"/],
  ['version: 2', /version/],
  ['urls: [https://example.com/a]', /must be a path in the app/],
  ['users: { a: { path: //example.com, body: {} } }', /users\.a/],
  ['env: { "A=B": c }', /A=B/],
  ['env: { A: }', /must be text/],
  ['commands: { lint: " " }', /must be a shell command/],
  ['commands: { test: vitest }', /test/],
  ['root: a\nroot: b', /unique/],
  ['- a', /expected object/],
])('%j is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause)
})

test('a config that would be ignored or is too large is refused', () => {
  expect(() => read('root: a', 'mergeproof.yml')).toThrow('Rename it to mergeproof.yaml')
  expect(() => read('#'.repeat(300_000))).toThrow('over the limit')
})
