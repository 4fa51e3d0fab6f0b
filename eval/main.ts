import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import picomatch from 'picomatch'
import { modelFlags, modelSettings } from '../src/cli/model-flags.ts'
import { messageOf, UserError } from '../src/core/errors.ts'
import { checkTasks } from './check.ts'
import { report } from './report.ts'
import { runTasks } from './run.ts'
import { readTasks } from './task.ts'

const usage = `node eval/main.ts check|run|baseline|report [NAME_OR_GLOB...] [--tasks DIR] [--set tuning|held-out]
  run, baseline: --out DIR --model MODEL [--jobs N] [--once] [--again], and mergeproof's other model flags
  report:        --out DIR [--price IN,OUT]`
const defaultPrice = '3,15'

const options = {
  ...modelFlags,
  tasks: { type: 'string', default: join(import.meta.dirname, 'tasks') },
  set: { type: 'string' },
  out: { type: 'string' },
  jobs: { type: 'string', default: '1' },
  once: { type: 'boolean' },
  again: { type: 'boolean' },
} as const

async function main(): Promise<boolean> {
  const { values, positionals: [command = '', ...names] } = parseArgs({ options, allowPositionals: true })
  const { set, once, again } = values
  const isValid = command === 'check' || (['run', 'baseline', 'report'].includes(command) && values.out)
  if (!isValid || !/^[1-9]\d*$/.test(values.jobs) || (set && set !== 'tuning' && set !== 'held-out')) throw new UserError('usage', `Usage: ${usage}`)
  const isNamed = picomatch(names.length > 0 ? names : '*')
  const tasks = readTasks(values.tasks).filter(({ name, heldOut }) => isNamed(name) && (!set || heldOut === (set === 'held-out')))
  if (tasks.length === 0) throw new UserError('usage', `No task in ${values.tasks} matches.`)
  if (command === 'check') return checkTasks(tasks)

  const out = resolve(values.out!)
  const { price } = modelSettings({ model: 'replay:.', price: values.price ?? defaultPrice })
  const sound = command === 'report' || (await runTasks(tasks, { out, flags: values, jobs: Number(values.jobs), baseline: command === 'baseline', once, again }))
  console.log(report(tasks, out, price!))
  return sound
}

process.exitCode = await main().then(
  (sound) => Number(!sound),
  (error: unknown) => (console.error(messageOf(error)), 2),
)
