import { UserError } from '../../core/errors.ts'
import type { Ticket } from '../../core/ticket.ts'
import { withLocalStore } from '../../pipeline/journal.ts'
import { startRun } from '../../pipeline/run.ts'
import { loadTicket } from '../../ticket/load.ts'
import { defineCommand, repoFlag } from '../command.ts'
import { modelSettings } from '../model-flags.ts'
import { limitSettings, prFlag, runFlags } from '../run/flags.ts'
import { runOutcome } from '../run/outcome.ts'
import { watching } from '../run/view.ts'

/** An empty ticket still makes a run, so that its rejection is reported like any other. */
function blankIfEmpty(error: unknown): Ticket {
  if (error instanceof UserError && error.code === 'empty-ticket') return { title: '', body: '', criteria: [], attachments: [] }
  throw error
}

export default defineCommand({
  operand: 'TICKET',
  flags: {
    ...repoFlag,
    base: { type: 'string', value: 'REF', help: 'The commit to start from (default: HEAD)' },
    branch: { type: 'string', value: 'NAME', help: 'The branch to make' },
    ...prFlag,
    ...runFlags,
  },
  async run({ operand, flags, signal }) {
    const ticket = await loadTicket(operand).catch(blankIfEmpty)
    const settings = { ...limitSettings(flags), models: modelSettings(flags), sandbox: flags.sandbox }
    const request = { ticket, repo: flags.repo, base: flags.base, branch: flags.branch, settings }
    const start = flags.pr ? (await import('../../service/propose.ts')).startAndPropose : startRun
    return runOutcome(await withLocalStore((store) => watching(signal, (watcher) => start(store, request, watcher))), flags.pr)
  },
})
