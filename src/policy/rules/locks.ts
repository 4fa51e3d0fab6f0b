import { isCheckerConfig, isMigration, isTestCode } from '../../core/paths.ts'
import { isManifestOf } from '../../core/project.ts'
import { testSetupOf } from '../../graph/test-setup.ts'
import { lockedMessage, manifestMessage, outOfScope } from '../scope.ts'
import type { Finding, Rule } from '../types.ts'

const migrationMessage = 'A migration that exists may have run somewhere, so it is locked. Change the schema, and let the generator add a new one.'

/** In a run, a locked file changes only where the plan says so. A person may edit any of them: other rules judge the edit. */
export const locks: Rule = ({ run, changes, before, amendedTests, project }) => {
  if (!run) return []
  const { dependencies } = run.plan
  const { isHook } = testSetupOf(before)

  function refusal(path: string): string | undefined {
    const existed = before.tree.mode(path) !== undefined
    if (isCheckerConfig(path)) return lockedMessage(path)
    if (isManifestOf(project, path)) return dependencies.length > 0 ? undefined : manifestMessage
    if (isMigration(path)) return existed && path.endsWith('.sql') ? migrationMessage : undefined
    // A config that names `./boot` would load a new boot.js in place of boot.ts.
    const isSettled = isHook(path) || (isTestCode(path) && (existed || path.endsWith('.snap')))
    return isSettled && !amendedTests.includes(path) ? lockedMessage(path) : undefined
  }

  return changes.flatMap(({ path }): Finding[] => {
    const message = refusal(path)
    if (message) return [{ code: 'locked-file', path, line: null, message }]
    return outOfScope([path], run.writable).map(({ code, message }) => ({ code: code === 'locked-file' ? code : 'write-scope', path, line: null, message }))
  })
}
