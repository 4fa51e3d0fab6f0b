import { styleText } from 'node:util'
import { auditRun } from '../../pipeline/audit.ts'
import { findRun } from '../../pipeline/history.ts'
import { defineCommand, repoFilterFlag } from '../command.ts'
import { redisFlag, withStore } from '../store.ts'
import { printable } from '../terminal.ts'

export default defineCommand({
  operand: '[ID]',
  flags: { ...repoFilterFlag, ...redisFlag },
  async run({ operand, flags }) {
    const audit = await withStore(flags, async (store) => auditRun(store, (await findRun(store, operand, flags.repo)).id))
    const lines = audit.checks.map(({ name, ok, detail }) => `${ok ? styleText('green', '✔') : styleText('red', '✖')} ${name.padEnd(12)}${printable(detail)}`)
    return { exit: audit.ok ? 0 : 1, json: audit, text: [...lines, `The record of run ${audit.id} ${audit.ok ? 'is intact' : 'cannot be trusted'}.`].join('\n') }
  },
})
