import { cancelRun, findRun } from '../../pipeline/history.ts'
import { defineCommand, repoFilterFlag } from '../command.ts'
import { describeRun, runJson } from '../run/outcome.ts'
import { redisFlag, withStore } from '../store.ts'

export default defineCommand({
  operand: 'ID',
  flags: { ...repoFilterFlag, ...redisFlag },
  run: ({ operand, flags, signal }) =>
    withStore(flags, async (store) => {
      const run = await cancelRun(store, (await findRun(store, operand, flags.repo)).id, signal)
      const cancelled = run.status === 'cancelled'
      return { exit: cancelled ? 0 : 1, json: runJson(run), text: `${cancelled ? '' : 'The run had already ended.'}${describeRun(run)}` }
    }),
})
