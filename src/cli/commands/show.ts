import { styleText } from 'node:util'
import { UserError } from '../../core/errors.ts'
import { findRun } from '../../pipeline/history.ts'
import { Journal } from '../../pipeline/journal.ts'
import { toJson } from '../../deliver/files.ts'
import { defineCommand, repoFilterFlag } from '../command.ts'
import { place, type Stage } from '../../pipeline/board.ts'
import { describeRun, runJson } from '../run/outcome.ts'
import { stageLines } from '../run/view.ts'
import { redisFlag, withStore } from '../store.ts'
import { printable } from '../terminal.ts'

export default defineCommand({
  operand: '[ID]',
  flags: {
    ...repoFilterFlag,
    ...redisFlag,
    html: { type: 'boolean', help: "Write the run's page as one self-contained file" },
    out: { type: 'string', value: 'FILE', help: "Where --html writes, or - for stdout (default: beside the run's evidence)" },
  },
  run: ({ operand, flags }) =>
    withStore(flags, async (store) => {
      const run = await findRun(store, operand, flags.repo)
      const journal = await Journal.open(store, run.id)
      if (flags.html) return (await import('../run/save-page.ts')).savePage(journal, run, flags.out)
      if (flags.out) throw new UserError('usage', '--out goes with --html.')
      const { plan, evidence, attempts = [] } = await journal.artifacts()
      const stages: Stage[] = []
      for (const entry of journal.entries) place(stages, entry)
      const criteria = (evidence?.criteria ?? []).map(({ criterion: { id, text }, gap }) => `${gap ? styleText('yellow', '?') : styleText('green', '✔')} ${id} ${printable(text)}`)
      const text = [
        `${styleText('bold', printable(run.title))}  ${styleText('dim', `run ${run.id}`)}\n`,
        ...stages.flatMap((stage) => stageLines(stage, process.stdout)),
        ...(criteria.length > 0 ? ['', ...criteria] : []),
        describeRun(run),
      ]
      return { exit: 0, json: JSON.parse(toJson({ ...runJson(run), plan, evidence, attempts, journal: journal.entries })), text: text.join('\n') }
    }),
})
