import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { isTestCode, isTestFile } from '../../core/paths.ts'
import { readText, type FileTree } from '../../core/tree.ts'
import { dig, textsOf } from '../../syntax/tables.ts'
import { inDir } from '../../workspace/manifest.ts'
import { guestVenv } from '../../workspace/python/venv.ts'
import { toSuiteRun } from '../tests/report.ts'
import type { RawRun, Runner } from '../tests/runner.ts'
import { testsTimeoutMs } from '../tool-limits.ts'
import { crashOf, folderOf, guestPathOf, isInside } from '../workbench.ts'
import { settingsFor } from './settings.ts'

const exit = { passed: 0, failed: 1, noTests: 5 }

/** A file that pytest is expected to collect: not a helper or a fixture that happens to be named like a test. */
export const isPytestFile = (tree: FileTree, path: string): boolean =>
  isTestFile(path) && !/(^|\/)(fixtures|data)\//.test(path) && /^\s*(async )?def test|^class Test/m.test(readText(tree, path) ?? '')

/** A failing exit code with nothing failing in the report means that something else went wrong. */
function explains({ files, errors }: RawRun, code: number | null): boolean {
  const hasFailure = errors.length > 0 || files.some((file) => file.errors.length > 0 || file.tests.some(({ error }) => error))
  return code === exit.passed || code === exit.noTests || (code === exit.failed && hasFailure)
}

/** Python's tracebacks quote each line that they name. */
const withoutQuotes = (text: string) => text.replace(/^ {4}.*\n?/gm, '')

export const pytest: Runner = {
  name: 'pytest',
  package: 'pytest',
  async run(bench, dir, { files, coverage }) {
    const { box, tree } = bench
    // Without pytest's own settings the tests may be unittest's or Django's, which take tests.py too.
    const options = settingsFor(bench, 'pytest') ? [] : ['-o', 'python_files=test_*.py *_test.py tests.py']
    const report = `/tmp/${randomUUID()}.json`
    const measured = coverage ? tree.paths.filter((path) => isInside(dir, path) && path.endsWith('.py') && !isTestCode(path)) : []
    const input = JSON.stringify({ report, options, files: files?.map((path) => guestPathOf(path)), coverage: measured.map((path) => guestPathOf(path)) })
    const result = await box.exec([`${guestVenv}/bin/python`, box.guestPath(join(import.meta.dirname, 'run_pytest.py'))], { cwd: dir, input: box.locate(input), timeoutMs: testsTimeoutMs })
    const text = await box.read(report)
    const run = text && (JSON.parse(text.toString()) as RawRun)
    if (!run || !explains(run, result.code)) throw crashOf('pytest', { ...result, stdout: withoutQuotes(result.stdout), stderr: withoutQuotes(result.stderr) })
    return toSuiteRun(tree, run)
  },
  async describe(bench, dir) {
    const setting = (key: string) => textsOf(dig(settingsFor(bench, 'pytest')?.table, key)).flatMap((text) => text.split(/\s+/))
    const [existing] = bench.tree.paths.filter((path) => isInside(dir, path) && isPytestFile(bench.tree, path))
    const folders = setting('testpaths').map((folder) => inDir(dir, folder))
    const place = folders.length > 0 ? folders.join(' or ') : existing ? folderOf(existing) : inDir(dir, 'tests')
    return [`New files go in ${place || "the repository's root"}, named ${setting('python_files').join(' or ') || 'test_*.py'}. There is no network, and only \`tmp_path\` is sure to be writable.`]
  },
}
