import { formatDuration } from '../core/format.ts'
import { redact } from '../core/redact.ts'
import { place, type Stage } from './board.ts'
import type { Watcher } from './session.ts'
import type { VerifyOptions } from './verify.ts'

type Say = (line: string) => void

/** A run's progress as plain lines. */
export function narrateRun(say: Say): Required<Omit<Watcher, 'signal'>> {
  const stages: Stage[] = []
  return {
    onEntry(entry, run) {
      if (entry.type === 'opened' || entry.type === 'resumed') say(`run ${run.id}: ${run.title}`)
      const task = place(stages, entry)
      const name = 'state' in entry ? entry.state : `  ${task?.label}`
      if (task?.result) say(redact(`${name}: ${task.result.text} (${formatDuration(task.result.ms)})`))
      else if (entry.type === 'intent') say(`${name}: started`)
    },
    onNotice: (text) => say(`  ${text}`),
  }
}

/** The progress of `verify` as plain lines. */
export function narrateGates(say: Say): Pick<VerifyOptions, 'onProgress' | 'onGate'> {
  return { onProgress: (text) => say(redact(text)), onGate: (gate) => say('status' in gate ? `${gate.name}: ${gate.status}` : `${gate.name} …`) }
}
