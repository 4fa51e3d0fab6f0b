import type { PastCommit } from '../src/core/history.ts'
import { isManifest, isTestCode } from '../src/core/paths.ts'
import { readHistory } from '../src/workspace/history.ts'

const maxCommits = 10_000
const maxSourceFiles = 5
const source = /\.(vue|[cm]?[jt]sx?|s?css)$/

/** The hand-written code that a commit changed or deleted: what there was to find before it. */
export const changedSources = ({ files }: PastCommit): string[] =>
  files.filter(({ status, path }) => status !== 'A' && source.test(path) && !isTestCode(path)).map(({ path }) => path)

/** A small fix or feature by its own message. Dependency updates are left out, since no ticket leads to them. */
function isSmallChange(commit: PastCommit): boolean {
  const count = changedSources(commit).length
  return /^(fix|feat)\b/i.test(commit.title) && count > 0 && count <= maxSourceFiles && !commit.files.some(({ path }) => isManifest(path))
}

/** A repository's small fixes and features, newest first. */
export async function smallChanges(repo: string): Promise<PastCommit[]> {
  return (await readHistory(repo, 'HEAD', maxCommits)).filter((commit) => commit.parent && isSmallChange(commit))
}
