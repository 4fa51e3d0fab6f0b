import { plural } from '../core/format.ts'
import { commandFindings } from '../toolchains/command.ts'
import { eslint } from '../toolchains/lint/eslint.ts'
import { batchesFor, type Linter, type LintRun, scriptFiles } from '../toolchains/lint/linter.ts'
import { semgrep, semgrepMounts } from '../toolchains/lint/semgrep.ts'
import { linters } from '../toolchains/lint/tools.ts'
import { ruff } from '../toolchains/python/ruff.ts'
import { isInside } from '../toolchains/workbench.ts'
import { pathBefore } from './baseline.ts'
import { blameChange, judge, mustFixPaths } from './findings.ts'
import type { BaseInput, Gate, GateInput, GateOutcome, Revision } from './gate.ts'
import { warmLintFiles } from './limits.ts'
import { afresh, changedFiles, nearestBase, withBench } from './revision.ts'

function lintersOf(base: Revision): Linter[] {
  const command = base.project.config.commands.lint
  const all = command ? [commandLinter(command), semgrep] : linters
  return all.filter((linter) => linter.folders(base).size)
}

function commandLinter(command: string): Linter {
  return {
    name: `\`${command}\``,
    accepts: /./,
    folders: () => new Set(['']),
    wholeTree: true,
    lint: async (bench, _, files) => ({ checked: files.length, findings: await commandFindings(bench, command) }),
  }
}

/** The base says where a linter is set up, so that removing its config cannot switch it off. */
async function lint(linter: Linter, base: Revision, revision: Revision, files: string[]): Promise<LintRun> {
  const folders = linter.folders(base)
  const served = files.filter((path) => [...folders].some((dir) => isInside(dir, path)))
  const current = linter.folders(revision)
  const batches = batchesFor({ ...linter, folders: () => (current.size ? current : folders) }, revision, served).slice(0, linter.wholeTree ? 1 : undefined)
  if (!batches.length) return { checked: 0, findings: [] }
  return withBench(revision, { mounts: linter === semgrep ? semgrepMounts(base.tree) : [], spare: linter.name, resident: { gate: 'lint', name: linter.name, restartOn: 'config' } }, async (bench) => {
    const runs: LintRun[] = []
    for (const [dir, paths] of batches) runs.push(await linter.lint(bench, dir, paths))
    return { checked: runs.reduce((sum, { checked }) => sum + checked, 0), findings: runs.flatMap(({ findings }) => findings) }
  })
}

function lintBase({ base, cached }: BaseInput, linter: Linter, files: string[]): Promise<LintRun> {
  const paths = linter.wholeTree ? base.tree.paths.slice(0, 1) : files.filter((path) => base.tree.mode(path))
  return cached(['lint', linter.name, paths], () => lint(linter, base, base, paths))
}

function scriptsOf({ tree, project }: Revision): string[] {
  return tree.paths.filter((path) => (project.toolchain === 'python' ? ruff.accepts : scriptFiles).test(path) && isInside(project.root, path) && tree.mode(path) !== 'symlink')
}

async function checkWith(input: GateInput, linter: Linter): Promise<GateOutcome> {
  const { base, candidate } = input
  const changed = linter.wholeTree ? candidate.changes.map(({ path }) => path) : changedFiles(candidate)
  // Semgrep is not one of the repository's packages, and reads none of them.
  const others = input.request.everyFile && linter !== semgrep ? scriptsOf(candidate) : []
  const files = [...new Set([...changed, ...others, ...mustFixPaths(input, 'lint').filter((path) => candidate.tree.mode(path))])].sort()
  const onBase = async () => (await lintBase(await nearestBase(input), linter, files.map((path) => pathBefore(candidate, path)))).findings
  try {
    const { checked, findings } = await lint(linter, base, candidate, files)
    if (!checked) return { status: 'not-applicable', summary: `${linter.name} covers no changed file` }
    return { status: 'checked', summary: linter.wholeTree ? linter.name : `${linter.name} on ${plural(checked, 'file')}`, ...(await judge(input, 'lint', findings, onBase)) }
  } catch (error) {
    // A command tells findings from a crash by nothing but its exit code, so its failure counts if the base passes.
    if (linter.wholeTree) return blameChange('lint', error, onBase)
    throw error
  }
}

/** Plugins load with the first file that needs them, so this has a few of each kind. */
function sampleOf(revision: Revision): string[] {
  return [...Map.groupBy(scriptsOf(revision), (path) => path.split('.').at(-1)).values()].flatMap((paths) => paths.slice(0, warmLintFiles))
}

const none: GateOutcome = { status: 'not-applicable', summary: 'The repository has no linter. Name one as `commands.lint` in mergeproof.yaml.' }

export const lintGate: Gate = {
  name: 'lint',
  onlyReads: true,

  async warm(input) {
    const { base } = input
    const found = lintersOf(base)
    for (const linter of found) await lintBase(input, linter, sampleOf(base))
    return found.length ? { status: 'checked', summary: found.map(({ name }) => name).join(', ') } : none
  },

  /** There and back, which starts all that a new file will need. */
  async heat({ base, candidate }) {
    if (lintersOf(base).includes(eslint)) for (const revision of [afresh(candidate), candidate]) await lint(eslint, base, revision, sampleOf(candidate))
  },

  async check(input) {
    const outcomes: GateOutcome[] = []
    for (const linter of lintersOf(input.base)) outcomes.push(await checkWith(input, linter))
    if (!outcomes.length) return none
    return {
      status: outcomes.some(({ status }) => status === 'checked') ? 'checked' : 'not-applicable',
      summary: outcomes.map(({ summary }) => summary).join('; '),
      diagnostics: outcomes.flatMap(({ diagnostics = [] }) => diagnostics),
      reported: outcomes.flatMap(({ reported = [] }) => reported),
    }
  },
}
