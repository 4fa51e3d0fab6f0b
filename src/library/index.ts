import { resolve } from 'node:path'
import { modelSettings } from '../cli/model-flags.ts'
import { runJson } from '../cli/run/outcome.ts'
import { UserError } from '../core/errors.ts'
import type { Ticket } from '../core/ticket.ts'
import { applyToFolder } from '../pipeline/apply.ts'
import { ticketContext } from '../pipeline/explore.ts'
import { withLocalStore } from '../pipeline/journal.ts'
import { narrateGates, narrateRun } from '../pipeline/narrate.ts'
import { startRun } from '../pipeline/run.ts'
import { verify as verifyFolder } from '../pipeline/verify.ts'
import { loadTicket, ticketFromWords } from '../ticket/load.ts'
import type * as Api from './api.d.ts'

const silent = () => {}

function ticketOf(input: Api.TicketInput): Promise<Ticket> {
  if (typeof input === 'string') return ticketFromWords(input)
  if (typeof input?.file === 'string') return loadTicket(resolve(input.file))
  throw new UserError('usage', "ticket takes the ticket's words, or { file }.")
}

/** By way of the flags, so that checks and defaults are the command line's. */
function modelsOf({ model, roleModels, baseUrl, maxCostUsd, maxTokens, price }: Api.RunOptions) {
  return modelSettings({
    model,
    'role-model': roleModels && Object.entries(roleModels).map((pair) => pair.join('=')),
    'base-url': baseUrl,
    'max-cost': maxCostUsd?.toString(),
    'max-tokens': maxTokens?.toString(),
    'price': price && `${price.input},${price.output}`,
  })
}

export const run: typeof Api.run = async (options) => {
  const { repo = '.', base, branch, waive = [], allowedPackages = [], sandbox, signal, onProgress = silent } = options
  const settings = { models: modelsOf(options), waive, allowedPackages, sandbox, deadlines: {} }
  const request = { ticket: await ticketOf(options.ticket), repo, base, branch, settings }
  const ended = runJson(await withLocalStore((store) => startRun(store, request, { signal, ...narrateRun(onProgress) })))
  return { ...ended, status: ended.status as Api.RunResult['status'] }
}

export const verify: typeof Api.verify = ({ repo = '.', base, quick, waive, sandbox, signal, onProgress = silent } = {}) =>
  verifyFolder({ repo, base, waive, sandbox, signal, level: quick ? 'quick' : 'full', ...narrateGates(onProgress) })

export const apply: typeof Api.apply = async ({ edits, repo = '.', dryRun = false }) => {
  if (typeof edits !== 'string') throw new UserError('usage', 'edits takes the text of SEARCH/REPLACE blocks.')
  return applyToFolder({ edits, repo, dryRun })
}

export const context: typeof Api.context = async ({ ticket, repo = '.' }) => ticketContext({ repo, ticket: await ticketOf(ticket) })
