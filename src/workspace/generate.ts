import type { Diagnostic } from '../core/diagnostic.ts'
import { isLocked, isMigration } from '../core/paths.ts'
import type { ProjectModel } from '../core/project.ts'
import { type Change, type FileTree, mergeChanges, withChanges } from '../core/tree.ts'
import type { Box } from '../sandbox/types.ts'
import { describeFailure, markStart, outputOf, shell, withBox, writtenSince } from './commands.ts'
import { generatorMs } from './limits.ts'
import type { Environment } from './types.ts'
import { localOnly } from './working-changes.ts'

interface Request {
  environment: Environment
  project: ProjectModel
  base: FileTree
  changes: readonly Change[]
  names: readonly string[]
  /** Words for a migration's file name, such as the plan's title. */
  label?: string
  signal?: AbortSignal
}

/** drizzle-kit exits with 0 when it throws, and when it gives up on a question. */
const question = /created or renamed|interactive prompts|non-interactive/i
const thrown = /^\s*\w*Error\b/m
const questionHint = 'It asks a question that nobody can answer here. Do not add and drop a table or column in one change.'

/** The journal is the one migration file that must grow. */
const isSettled = (base: FileTree, path: string) => isMigration(path) && !path.endsWith('/_journal.json') && base.mode(path) !== undefined

const problem = (code: string, message: string, path: string | null = null): Diagnostic => ({ gate: 'preflight', code, path, line: null, message })

const migrationName = (label = '') => label.toLowerCase().match(/[a-z0-9]+/g)?.slice(0, 6).join('_') ?? 'schema_change'

/** How the box's files now differ from `tree`, leaving out new files that git ignores. */
async function differences(box: Box, tree: FileTree): Promise<Change[]> {
  const list = async (script: string) => new Set((await shell(box, script)).split('\0').filter(Boolean).map((path) => path.replace(/^\.\//, '')))
  const find = (tests: string) => list(String.raw`find . \( -name node_modules -o -path ./.git \) -prune -o ${tests} -print0`)
  const [present, written, unignored] = await Promise.all([
    find('! -type d'),
    find(`-type f ${writtenSince}`),
    list(`git ls-files -z --others --exclude-standard ${localOnly.map((name) => `--exclude='${name}'`).join(' ')}`),
  ])
  const gone = tree.paths.filter((path) => !present.has(path) && !path.split('/').includes('node_modules'))
  const paths = [...gone, ...[...written].filter((path) => tree.mode(path) ?? unignored.has(path))].sort()
  return mergeChanges(tree, await Promise.all(paths.map(async (path) => ({ path, content: (await box.read(path)) ?? null, mode: tree.mode(path) ?? 'file' }))))
}

async function runOne(box: Box, name: string, tree: FileTree, { project, base, label, signal }: Request): Promise<{ changes: Change[]; diagnostics: Diagnostic[] }> {
  const refuse = (...diagnostics: Diagnostic[]) => ({ changes: [], diagnostics })
  if (!Object.hasOwn(project.generators, name)) {
    return refuse(problem('generator-unknown', `There is no generator "${name}". This repository has: ${Object.keys(project.generators).join(', ') || 'none'}.`))
  }
  const title = `The generator ${name}`
  async function pass(before: FileTree): Promise<Change[] | Diagnostic> {
    const env = { CI: '1', MIGRATION_NAME: migrationName(label) }
    const result = await box.exec(['sh', '-c', project.generators[name]!], { cwd: project.root || '.', env, timeoutMs: generatorMs, signal })
    const changes = await differences(box, before)
    const asks = question.test(outputOf(result))
    if (result.code === 0 && (changes.length > 0 || !(asks || thrown.test(outputOf(result))))) return changes
    return problem('generator-failed', describeFailure(result.code === 0 ? `${title} wrote nothing, and` : title, result) + (asks ? `\n${questionHint}` : ''))
  }

  const first = await pass(tree)
  if (!Array.isArray(first)) return refuse(first)
  const barred = first.filter(({ path }) => isSettled(base, path) || isLocked(path))
  const why = 'Existing migrations, tests, manifests and configs are locked.'
  if (barred.length > 0) return refuse(...barred.map(({ path }) => problem('generator-locked-file', `${title} changed ${path}. ${why}`, path)))
  const second = first.length > 0 ? await pass(withChanges(tree, first)) : []
  if (!Array.isArray(second)) return refuse(second)
  const unstable = second.map(({ path }) => problem('generator-unstable', `${title} changed ${path} when run again. A second run must yield nothing.`, path))
  return unstable.length > 0 ? refuse(...unstable) : { changes: first, diagnostics: [] }
}

/** Runs the named generators on the base with `changes`, and returns only what they wrote. The first that fails ends the work. */
export async function runGenerators(request: Request): Promise<{ changes: Change[]; diagnostics: Diagnostic[] }> {
  const { base, changes, names } = request
  if (names.length === 0) return { changes: [], diagnostics: [] }
  const tree = withChanges(base, changes)
  const environment = await request.environment.forChanges(changes)
  return withBox(environment.openBox({ changes }), async (box) => {
    await shell(box, markStart)
    let generated: Change[] = []
    for (const name of new Set(names)) {
      const outcome = await runOne(box, name, withChanges(tree, generated), request)
      if (outcome.diagnostics.length > 0) return outcome
      generated = mergeChanges(tree, generated, outcome.changes)
    }
    return { changes: generated, diagnostics: [] }
  })
}
