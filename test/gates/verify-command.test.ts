import { expect, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'
import { library } from '../support/verifier.ts'

function changed(files) {
  const repo = createRepo({ from: library })
  writeFiles(repo, files)
  return repo
}

test('a new file is judged, in every format, and the checkout stays as it was', async () => {
  const path = 'src/[a], b.ts'
  const repo = changed({ [path]: "export const one: 1 = '\\u202e'\n" })
  const verify = (...flags) => cli(['verify', '--quick', '--repo', repo, ...flags])
  const { code, json } = await verify('--json')
  expect(code).toBe(1)
  expect(json).toMatchObject({ ok: false, level: 'quick', diagnostics: [{ gate: 'types', code: 'TS2322', path, line: 1 }] })
  expect(json.gates.map(({ name }) => name)).toEqual(['preflight', 'lint', 'types', 'tests', 'render'])

  const { stdout } = await verify()
  expect(stdout).toContain(`${path}:1:14 [types TS2322]`)
  expect(stdout).toContain('\\u{202e}')
  expect((await verify('--format', 'github')).stdout).toContain('::error title=types TS2322,file=src/[a]%2C b.ts,line=1,col=14::')
  const [result] = (await verify('--format', 'sarif')).json.runs[0].results
  expect(result.locations[0].physicalLocation).toMatchObject({ artifactLocation: { uri: 'src/%5Ba%5D%2C%20b.ts' }, region: { startLine: 1 } })
  expect(git(repo, 'status', '--porcelain', '--ignored')).toBe(`?? "${path}"`)
})

test('a branch is judged from where it left the base, whatever the base has gained since', async () => {
  const repo = changed({ 'src/later.ts': 'export const later = 1\n' })
  const commit = () => git(repo, 'add', '-A') + git(repo, 'commit', '-qm', 'More')
  commit()
  git(repo, 'switch', '-qc', 'feature', 'HEAD~')
  writeFiles(repo, { 'src/mine.ts': 'export const mine = 1\n' })
  commit()
  expect(await cli(['verify', '--quick', '--json', '--base', 'main'], { cwd: repo })).toMatchObject({ code: 0, json: { changed: ['src/mine.ts'] } })
  expect((await cli(['verify', '--quick'], { cwd: repo })).stdout).toContain('The change is empty')
})

test('a pre-flight finding fails unless its code is waived, and a misspelt waiver is refused', async () => {
  const repo = changed({ 'src/quiet.ts': '// @ts-ignore\nexport const one: string = 1\n' })
  const verify = (...flags) => cli(['verify', '--quick', '--json', ...flags], { cwd: repo })
  const [finding] = (await verify()).json.diagnostics
  expect(finding.gate).toBe('preflight')
  expect((await verify('--waive', finding.code)).json).toMatchObject({ ok: true, waivers: [finding.code], reported: [finding] })
  expect(await verify('--waive', 'lnit')).toMatchObject({ code: 2, json: { error: { code: 'bad-waiver' } } })
})

test('doctor says which gates run and how much is typed, and works outside a repository', async () => {
  const { code, json } = await cli(['doctor', '--json'], { cwd: createRepo({ from: library, files: { 'src/loose.ts': 'export const a = JSON.parse("")\n' } }) })
  expect(code).toBe(0)
  expect(json.gates.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'not-applicable'])
  expect(json.typeCoverage.percent).toBeGreaterThan(90)
  expect(json.typeCoverage.percent).toBeLessThan(98)
  expect(await cli(['doctor'], { cwd: scratch() })).toMatchObject({ code: 0, stdout: expect.stringContaining('bubblewrap') })
})
