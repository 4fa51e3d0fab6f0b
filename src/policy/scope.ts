import type { Diagnostic } from '../core/diagnostic.ts'
import { isLocked, isManifest, isTestCode } from '../core/paths.ts'

export const manifestMessage = 'Manifests and lockfiles are locked. Use the packages that are installed: only the plan can add one.'

export function lockedMessage(path: string): string {
  if (isManifest(path)) return manifestMessage
  if (isTestCode(path)) return 'Tests, their helpers and snapshots are locked. Leave this file alone, and change the code under test.'
  return 'Lint, type, test and CI settings are locked. Leave them alone, and change the code until it passes the checks as they are.'
}

/** The paths that an author may not write. The messages say nothing of what the files hold. */
export function outOfScope(paths: readonly string[], writable: (path: string) => boolean): Diagnostic[] {
  return paths
    .filter((path) => !writable(path))
    .map((path) => ({
      gate: 'preflight',
      path,
      line: null,
      ...(isLocked(path)
        ? { code: 'locked-file', message: lockedMessage(path) }
        : { code: 'write-scope', message: 'This file is not yours to write. Edit only the files that you were given, at exactly those paths.' }),
    }))
}
