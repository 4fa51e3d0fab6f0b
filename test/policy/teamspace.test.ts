import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { openApp, verifyChanges } from '../../eval/verdicts/app.ts'
import { changesOf } from '../../eval/verdicts/case.ts'
import { cases } from '../../eval/verdicts/cases/all.ts'
import { outcomeOf } from '../../eval/verdicts/outcome.ts'
import { withChanges } from '../../src/core/tree.ts'
import { preflight, preflightCodes } from '../../src/policy/preflight.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { indexProject } from '../../src/toolchains/index-project.ts'
import { prepareEnvironment } from '../../src/workspace/environment.ts'
import { projectRoot } from '../support/repo.ts'

const dir = mkdtempSync(join(tmpdir(), 'mergeproof-'))
afterAll(() => rmSync(dir, { recursive: true, force: true }))
const base = await openApp(dir)
const { snapshot, project } = base
const { installedDir } = await prepareEnvironment({ snapshot, project, sandbox: await selectSandbox() })
const before = indexProject(snapshot, project, installedDir)

it.each(cases)('pre-flight refuses only its own faults: $name', ({ files, fault }) => {
  const changes = changesOf(snapshot, files)
  const found = preflight({ before, after: indexProject(withChanges(snapshot, changes), project, installedDir), changes, project })
  expect([...new Set(found.map(({ code }) => code))]).toEqual(fault?.gate === 'preflight' ? [fault.code] : [])
})

const quickPart = ['misspells a component', 'drops the key of a list', 'reads a missing field in a template', 'rounds down']

it.each(quickPart)('verify refuses a change that %s', async (name) => {
  const { files, fault } = cases.find((each) => each.name === name)
  const verdict = await verifyChanges(base, changesOf(snapshot, files), { level: 'quick', only: [fault.gate] })
  expect(outcomeOf({ fault }, verdict)).toMatchObject({ verdict: 'right' })
})

it('never passes a change for which gates were left out', async () => {
  const verdict = await verifyChanges(base, changesOf(snapshot, { 'app/utils/one.ts': 'export const one = 1\n' }), { level: 'quick', only: ['lint'] })
  expect(verdict.ok).toBe(false)
  expect(verdict.gates.map(({ status }) => status)).toEqual(['passed', 'passed', 'unverified', 'unverified', 'unverified'])
})

it('has a line in the docs for each code, and for no other', () => {
  const docs = readFileSync(join(projectRoot, 'docs/preflight.md'), 'utf8')
  expect([...docs.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, code]) => code).sort()).toEqual(preflightCodes.toSorted())
})
