import { plural } from '../../core/format.ts'
import { ticketContext } from '../../pipeline/explore.ts'
import { loadTicket } from '../../ticket/load.ts'
import { defineCommand, repoFlag } from '../command.ts'

export default defineCommand({
  operand: 'TICKET',
  flags: repoFlag,
  async run({ operand, flags }) {
    const context = await ticketContext({ repo: flags.repo, ticket: await loadTicket(operand) })
    return { exit: 0, json: context, text: `${context.text}\n\n${plural(context.tokens, 'token')}, ${plural(context.files.length, 'file')}` }
  },
})
