import { readInput } from '../../core/input.ts'
import { maxReplyLength } from '../../patch/limits.ts'
import { type ApplyResult, applyToFolder } from '../../pipeline/apply.ts'
import { defineCommand, repoFlag } from '../command.ts'

function format({ ok, dryRun, errors, files, diff }: ApplyResult): string {
  if (!ok) return [...errors.map(({ code, path, message }) => `${path ? `${path} ` : ''}[${code}] ${message}`), 'Nothing was changed.'].join('\n\n')
  if (files.length === 0) return 'The edits apply, and change nothing.'
  const rows = files.map(({ action, path, from }) => `${action.padEnd(6)}  ${from ? `${from} -> ` : ''}${path}`)
  return (dryRun ? [diff, ...rows, 'Dry run: nothing was written.'] : rows).join('\n')
}

export default defineCommand({
  operand: 'FILE',
  flags: { ...repoFlag, 'dry-run': { type: 'boolean', help: 'Show the diff and write nothing' } },
  async run({ operand, flags }) {
    const result = await applyToFolder({ edits: await readInput(operand, maxReplyLength), repo: flags.repo, dryRun: Boolean(flags['dry-run']) })
    return { exit: result.ok ? 0 : 1, json: result, text: format(result) }
  },
})
