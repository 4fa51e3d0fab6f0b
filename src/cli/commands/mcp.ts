import { UserError } from '../../core/errors.ts'
import { serveMcp } from '../../mcp/server.ts'
import { defineCommand, repoFlag } from '../command.ts'
import { modelSettings } from '../model-flags.ts'
import { limitSettings, runFlags } from '../run/flags.ts'
import { progress } from '../terminal.ts'

export default defineCommand({
  flags: { ...repoFlag, ...runFlags },
  async run({ flags, signal }) {
    const { repo, waive, sandbox, json } = flags
    if (json) throw new UserError('usage', 'mcp takes no --json: its stdout belongs to the protocol.')
    const limits = limitSettings(flags)
    if (process.stdin.isTTY) progress('Waiting for an MCP client on stdin. docs/mcp.md says how to set one up.')
    await serveMcp({ repo, waive, sandbox, settings: () => ({ ...limits, sandbox, models: modelSettings(flags) }) }, signal, ({ message }) => progress(message))
    return { exit: 0, json: null, text: '' }
  },
})
