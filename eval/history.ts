import { isManifest, isTestCode } from '../src/core/paths.ts'
import { git } from '../src/workspace/git.ts'

export interface PastCommit {
  id: string
  parent: string
  title: string
  body: string
  /** `status` is git's letter: A, M or D. */
  files: { status: string; path: string }[]
}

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
  const log = await git({ cwd: repo }, ['log', '--no-merges', '--no-renames', '--name-status', '-z', '--format=%x01%H%x02%P%x02%s%x02%b%x02'])
  const commits = log.split('\x01').slice(1).map((entry): PastCommit => {
    const [id = '', parent = '', title = '', body = '', names = ''] = entry.split('\x02')
    const fields = names.replace(/^[\0\n]+/, '').split('\0')
    const files = fields.flatMap((status, at) => (at % 2 === 0 && status ? { status, path: fields[at + 1]! } : []))
    return { id, parent, title, body: body.replace(/^[\w-]+-by: .*$/gim, '').trim(), files }
  })
  return commits.filter((commit) => commit.parent && isSmallChange(commit))
}
