import type { PastCommit } from '../core/history.ts'
import { git } from './git.ts'

const recentCommits = 500

/** The commits up to `ref`, newest first, without merges. None where git cannot list them, as in a plain folder. */
export async function readHistory(cwd: string, ref = 'HEAD', count = recentCommits): Promise<PastCommit[]> {
  const flags = ['--no-merges', '--no-renames', '--no-show-signature', '--name-status', '--relative', '-z', '--format=%x00%x00%H %P%x00%s%x00%b.']
  const log = await git({ cwd }, ['log', `--max-count=${count}`, ...flags, '--end-of-options', ref, '--']).catch(() => '')
  return log.split(/\0\0(?=[\da-f]{40})/).slice(1).map((entry) => {
    const [ids = '', title = '', body = '', ...names] = entry.split('\0')
    const [id = '', parent = ''] = ids.split(' ')
    const files = names.flatMap((status, at) => (at % 2 === 0 && status ? { status: status.trim(), path: names[at + 1]! } : []))
    return { id, parent, title, body: body.slice(0, -1).replace(/^[\w-]+-by: .*$/gim, '').trim(), files }
  })
}
