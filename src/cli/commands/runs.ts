import { basename } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { formatCost } from '../../core/format.ts'
import { listRuns } from '../../pipeline/history.ts'
import { defineCommand, repoFilterFlag } from '../command.ts'
import { paintStatus, runJson } from '../run/outcome.ts'
import { redisFlag, withStore } from '../store.ts'
import { textTable } from '../table.ts'
import { printable } from '../terminal.ts'

export default defineCommand({
  flags: { ...repoFilterFlag, ...redisFlag, limit: { type: 'string', default: '50', value: 'N', help: 'How many of the newest runs to list' } },
  async run({ flags }) {
    if (!/^[1-9]\d{0,8}$/.test(flags.limit)) throw new UserError('usage', `--limit takes a whole number above 0, not "${flags.limit}".`)
    const runs = await withStore(flags, (store) => listRuns(store, { repo: flags.repo, limit: Number(flags.limit) }))
    const rows = runs.map(({ id, createdAt, status, repairs, usage, repo, title }) => [
      id,
      new Date(createdAt).toLocaleString('sv').slice(0, 16),
      paintStatus(status),
      String(repairs),
      formatCost(usage.costUsd),
      printable(basename(repo)),
      printable(title).split('\n')[0]!.slice(0, 60),
    ])
    const text = runs.length > 0 ? textTable(['ID', 'STARTED', 'STATUS', 'REPAIRS', 'COST', 'REPOSITORY', 'TITLE'], rows) : 'No runs yet. Try `mergeproof demo`.'
    return { exit: 0, json: runs.map(runJson), text }
  },
})
