import { randomUUID } from 'node:crypto'
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { runCommand } from '../command.ts'
import { someScriptSays } from '../lint/linter.ts'
import { jestTimeoutMs, testsTimeoutMs } from '../tool-limits.ts'
import { crashOf, guestPathOf, requireInstalled, type Workbench } from '../workbench.ts'
import { toSuiteRun } from './report.ts'
import type { RawError, RawRun, Runner } from './runner.ts'

/** Jest's `--json`, which Vitest's `json` reporter writes too. */
const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().default(''),
      assertionResults: z.array(z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string(), failureMessages: z.array(z.string()).nullish() })),
    }),
  ),
})

function toError(printed: string): RawError {
  const stack = stripVTControlCharacters(printed)
  const [, name, message = stack] = /^(\w*Error): ([^]*)/.exec(stack) ?? []
  return { name: message.startsWith('expect(') ? 'AssertionError' : name, message, stack }
}

async function readReport({ box }: Workbench, file: string): Promise<RawRun | undefined> {
  const text = await box.read(file)
  if (!text) return undefined
  const files = reportSchema.parse(JSON.parse(text.toString())).testResults.map(({ name, status, message, assertionResults }) => {
    const tests = assertionResults.map(({ ancestorTitles, title, status: state, failureMessages }) => ({
      title: [...ancestorTitles.filter(Boolean), title].join(' > '),
      status: state === 'passed' || state === 'failed' ? state : ('skipped' as const),
      error: state === 'failed' ? toError(failureMessages?.[0] ?? '') : undefined,
    }) as const)
    return { path: name, tests, errors: status === 'failed' && !tests.some(({ error }) => error) ? [toError(message)] : [] }
  })
  return { files, errors: [] }
}

export const jest: Runner = {
  name: 'Jest',
  package: 'jest',
  async run(bench, dir, { files, coverage }) {
    const out = `/tmp/${randomUUID()}`
    const measure = coverage ? ['--coverage', '--coverageReporters=json-summary', `--coverageDirectory=${out}`, '--coverageThreshold={}'] : ['--coverage=false']
    const node = someScriptSays(bench.project, dir, /--experimental-vm-modules/) ? ['node', '--experimental-vm-modules'] : ['node']
    const flags = ['--ci', '--json', `--outputFile=${out}.json`, '--silent', '--watchman=false', '--bail=0', '--passWithNoTests', ...measure]
    if (bench.box.slowdown > 1) flags.push(`--testTimeout=${jestTimeoutMs * bench.box.slowdown}`)
    const paths = files ? ['--runTestsByPath', ...files.map((path) => guestPathOf(path))] : []
    const result = await bench.box.exec([...node, requireInstalled(bench, dir, 'jest').bin('jest'), ...flags, ...paths], { cwd: dir, timeoutMs: testsTimeoutMs })
    const report = await readReport(bench, `${out}.json`)
    if (!report || !explains(report, result.code)) throw crashOf('Jest', result)
    const summary = await bench.box.read(`${out}/coverage-summary.json`)
    return toSuiteRun(bench.tree, { ...report, lines: summary && (JSON.parse(summary.toString()) as { total: { lines: RawRun['lines'] } }).total.lines })
  },
  describe: async () => ["Files are collected by the repository's Jest config: put new ones beside existing tests. describe, it and expect are globals."],
}

/** A failing exit code with nothing failing in the report means that something else went wrong. */
const explains = ({ files }: RawRun, code: number | null) => code === 0 || (code === 1 && files.some(({ errors, tests }) => errors.length || tests.some(({ error }) => error)))

export function commandRunner(command: string): Runner {
  return {
    name: `\`${command}\``,
    async run(bench) {
      const file = `/tmp/${randomUUID()}.json`
      const result = await runCommand(bench, command, { timeoutMs: testsTimeoutMs, env: { MERGEPROOF_REPORT: file } })
      const report = await readReport(bench, file)
      if (report ? !explains(report, result.code) : result.code !== 0) throw crashOf(`\`${command}\``, result)
      return report ? toSuiteRun(bench.tree, report) : { files: [], tests: [], problems: [], opaque: true }
    },
    describe: async () => ['Put new files beside existing tests, named and written like them.'],
  }
}
