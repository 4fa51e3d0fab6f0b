import { UserError } from '../../core/errors.ts'
import type { RunSettings } from '../../pipeline/entries.ts'
import { isState, states } from '../../pipeline/transitions.ts'
import { type Flags, sandboxFlag, type Values, waiveFlag } from '../command.ts'
import { modelFlags } from '../model-flags.ts'

const longestDeadlineSeconds = 7 * 24 * 3600

/** What `run`, `demo` and `resume` share. */
export const runFlags = {
  ...modelFlags,
  ...sandboxFlag,
  ...waiveFlag,
  'allow-package': { type: 'string', multiple: true, value: 'NAME', help: 'A package that may be added although the ticket does not name it' },
  'deadline': { type: 'string', multiple: true, value: 'STATE=SECONDS', help: "Another time limit for one state; can be repeated" },
} as const satisfies Flags

export const prFlag = {
  pr: { type: 'boolean', help: 'Push the branch to origin and open a pull request' },
} as const satisfies Flags

function deadline(text: string): [string, number] {
  const [, state = '', seconds] = /^(\w+)=(\d+(?:\.\d+)?)$/.exec(text) ?? []
  if (isState(state) && Number(seconds) > 0 && Number(seconds) <= longestDeadlineSeconds) return [state, Number(seconds)]
  throw new UserError('usage', `--deadline takes STATE=SECONDS, with one of ${states.join(', ')} and at most a week, not "${text}".`)
}

export function limitSettings(flags: Values<typeof runFlags>): Pick<RunSettings, 'waive' | 'allowedPackages' | 'deadlines'> {
  return { waive: flags.waive ?? [], allowedPackages: flags['allow-package'] ?? [], deadlines: Object.fromEntries((flags.deadline ?? []).map(deadline)) }
}
