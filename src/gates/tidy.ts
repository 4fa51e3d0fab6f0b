import { isManifest, isTestCode } from '../core/paths.ts'
import { type Change, mergeChanges } from '../core/tree.ts'
import { batchesFor, type FileTool } from '../toolchains/lint/linter.ts'
import { fixersOf } from '../toolchains/lint/tools.ts'
import { Crash } from '../toolchains/workbench.ts'
import { pathBefore } from './baseline.ts'
import type { BaseInput, Revision } from './gate.ts'
import { changedFiles, withBench } from './revision.ts'

/** The new content of those of `files` that `fixer` changes. Whatever else it writes stays in the box. */
async function rewrite(fixer: FileTool, revision: Revision, files: string[]): Promise<Map<string, Buffer>> {
  const rewritten = new Map<string, Buffer>()
  const batches = batchesFor(fixer, revision, files)
  if (!batches.length) return rewritten
  return withBench(revision, { unlocked: true, resident: { gate: 'lint', name: fixer.name, restartOn: 'config' } }, async (bench) => {
    for (const [dir, paths] of batches) await fixer.fix?.(bench, dir, paths)
    for (const path of files) {
      const content = await bench.box.read(path)
      if (content?.length && !revision.tree.read(path)?.equals(content)) rewritten.set(path, content)
    }
    return rewritten
  })
}

async function applyFixer({ base, cached }: BaseInput, fixer: FileTool, candidate: Revision): Promise<Change[]> {
  const rewritten = await rewrite(fixer, candidate, changedFiles(candidate).filter((path) => !isManifest(path)))
  const old = [...rewritten.keys()].map((path) => pathBefore(candidate, path)).filter((path) => base.tree.mode(path))
  // Formatting a file that was never formatted would bury the change in noise.
  const untidy = old.length ? await cached(['untidy', fixer.name, old], async () => [...(await rewrite(fixer, base, old)).keys()]) : []
  return candidate.changes.map((change) => {
    const content = untidy.includes(pathBefore(candidate, change.path)) ? undefined : rewritten.get(change.path)
    return content ? { ...change, content } : change
  })
}

async function applyFixers(input: BaseInput, changes: readonly Change[], revisionOf: (changes: readonly Change[]) => Revision): Promise<Change[]> {
  let tidied = [...changes]
  for (const fixer of fixersOf(input.base)) {
    try {
      tidied = await applyFixer(input, fixer, revisionOf(tidied))
    } catch (error) {
      // Tidying is a courtesy. A linter that cannot run is the lint gate's to report.
      if (!(error instanceof Crash)) throw error
    }
  }
  return tidied
}

/** A changed config is code that runs inside a fixer, where every file can be written. Tests are then tidied apart from it. */
export async function tidy(input: BaseInput, changes: readonly Change[], revisionOf: (changes: readonly Change[]) => Revision): Promise<Change[]> {
  const { tests, code = [] } = Object.groupBy(changes, ({ path }) => (isTestCode(path) ? 'tests' : 'code'))
  if (!tests || !(await revisionOf(changes).shape()).config) return applyFixers(input, changes, revisionOf)
  const manifests = code.filter(({ path }) => isManifest(path))
  return mergeChanges(input.base.tree, await applyFixers(input, code, revisionOf), await applyFixers(input, [...manifests, ...tests], revisionOf))
}
