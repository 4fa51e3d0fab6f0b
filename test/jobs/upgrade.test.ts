import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { patch } from '../pipeline/shop.ts'
import { cli } from '../support/cli.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'
import { scripted } from './script.ts'

const post = (files = {}) => createRepo({ from: 'test/fixtures/post', files })
const mend = (path) => patch(path, '  return mime.lookup(name)', "  return mime.getType(name) ?? 'application/octet-stream'")
const locked = (repo, branch) => JSON.parse(git(repo, 'show', `${branch}:package-lock.json`)).packages

it('upgrades a package over its breaking changes, moves files, and keeps the tests locked', async () => {
  const repo = post()
  const plan = { title: 'Move to mime 2', summary: 'And to src.', moves: [{ from: 'lib/', to: 'src' }], criteria: [{ id: 'C1', by: ['moves'] }, { id: 'C2' }] }
  const model = await scripted(
    JSON.stringify({ plan: { ...plan, moves: [{ from: 'test', to: 'attic' }, { from: 'package.json', to: 'old.json' }] } }),
    JSON.stringify({ plan }),
    patch('test/kind.test.js', "  assert.equal(kindOf('a.png'), 'image/png')", '  assert.ok(kindOf)'),
    patch('src/kind.js', '  return mime.lookup(name)', '  return mime.getType(name)'),
    patch('src/kind.js', '  return mime.getType(name)', "  return mime.getType(name) ?? 'application/octet-stream'"),
  )
  const { code, json: run, stderr } = await model.run('upgrade', 'mime@2.6.0', '--ticket', '# Tidy up\n\n- [ ] The code is in src\n- [ ] It is nicer', '--repo', repo)
  expect([code, run.status, run.repairs], stderr + run.message).toEqual([0, 'shipped', 1])
  expect(model.prompts[1]).toContain('package.json cannot move')
  expect(model.prompts[2]).toMatch(/mime from 1.3.4 to 2.6.0[^]*Cause 1 \[tests test-failed]\n- test "knows a picture".*lookup is not a function\n- test "falls back"/)
  expect(model.prompts[3]).toContain('locked-file')
  expect(model.prompts.slice(2).filter((prompt) => prompt.includes('testMarker'))).toEqual([])

  expect(locked(repo, run.branch)['node_modules/mime'].version).toBe('2.6.0')
  expect(git(repo, 'diff', '-U0', 'main', run.branch, 'test').split('\n').slice(5)).toEqual(["-import { kindOf } from '../lib/kind.js'", "+import { kindOf } from '../src/kind.js'"])
  expect(run.draft).toEqual(['It leaves C2 unproven.', 'It changes dependencies.'])
  expect(readFileSync(run.report, 'utf8')).toMatch(/0 of 1 → 1 of 1[^]*1\\.3.4 → 2\\.6.0[^]*What broke[^]*lookup is not a function \| 2 \|/)
  expect((await cli(['audit', run.id, '--json'])).json.ok).toBe(true)
})

it('fixes advisories with the least versions, also in packages that others bring', async () => {
  const repo = post()
  const osv = (id, name, fixed) => ({ id, affected: [{ package: { ecosystem: 'npm', name }, ranges: [{ type: 'SEMVER', events: [{ introduced: '0' }, { fixed }] }] }] })
  const report = join(scratch(), 'osv.json')
  writeFiles('/', { [report]: JSON.stringify([osv('TEST-1', 'mime', '1.4.0'), osv('TEST-2', 'mime', '1.4.1'), osv('TEST-3', 'ms', '2.1.0'), osv('TEST-4', 'absent', '1.0.0'), osv('TEST-5', 'mime', '999.0.0')]) })
  const model = await scripted()
  const { code, json: run, stderr } = await model.run('upgrade', '--advisories', report, '--repo', repo)
  expect([code, run.status, model.prompts], stderr + run.message).toEqual([0, 'shipped', []])
  expect(locked(repo, run.branch)).toMatchObject({ 'node_modules/mime': { version: '1.4.1' }, 'node_modules/ms': { version: '2.1.0' } })
  expect(run.draft[0]).toMatch(/leaves C\d unproven/)
  expect(JSON.parse(git(repo, 'show', `${run.branch}:package.json`))).toMatchObject({ dependencies: { mime: '^1.4.1' }, overrides: { 'ms@2.0.0': '2.1.0' } })
  expect(readFileSync(run.report, 'utf8')).toMatch(/No installed copy of ms has TEST-3.*2\\.0.0 → 2\\.1.0/)
})

it('fans out over repositories within one cap', async () => {
  const stuck = post({ 'test/pin.test.js': "import assert from 'node:assert'\nimport test from 'node:test'\nimport mime from 'mime'\n\ntest('has lookup', () => assert(mime.lookup))\n" })
  const [sound, other] = [post(), createRepo({ files: { 'package.json': '{}' } })]
  const dir = scratch()
  writeFiles(dir, { 'repos.txt': `# Ours\n${other}\n${sound}\n\n${sound}\n${stuck}  # pinned\n` })
  const model = await scripted({ text: mend('lib/kind.js'), usage: { input: 1000, output: 10_000 } })
  const { code, json, stderr } = await model.run('upgrade', 'mime@2.6.0', '--repos', join(dir, 'repos.txt'), '--max-cost', '0.21')
  expect(json.repositories.map(({ status, run }) => [status, run.reason]), stderr).toEqual([['rejected', undefined], ['shipped', undefined], ['escalated', 'budget']])
  expect([code, json.costUsd, model.prompts.length]).toEqual([1, 0.204, 2])
  expect([git(sound, 'branch', '--list', 'mergeproof/*'), git(stuck, 'branch', '--list', 'mergeproof/*')]).toEqual([json.repositories[1].run.branch, ''])
})

it.each([
  [['upgrade'], 'Name a package'],
  [['upgrade', 'mime@file:../x'], 'is not a registry package'],
  [['upgrade', '--advisories', 'package.json'], 'is neither the JSON of `npm audit`'],
  [['cover', '--repos', 'LICENSE'], 'LICENSE:1: '],
])('refuses %j', async (args, message) => {
  const { code, stderr } = await (await scripted()).run(...args)
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
})
