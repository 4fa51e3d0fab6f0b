import type { Charge, Role, Usage } from '../model/types.ts'
import { totalUsage } from '../model/usage.ts'
import type { Entry, Facts, Hashes, Calls, Opening } from './entries.ts'
import { type Ending, isState, type State } from './transitions.ts'

/** Where a run stands: a pure function of its journal. */
export interface Position extends Opening {
  /** The state that is running, or the last one that ran. */
  state: State
  ending?: Ending
  /** Ended from outside the transition table, so `resume` can go on. */
  halted: boolean
  hashes: Hashes
  /** Model calls made by finished states. A state that runs again repeats its call numbers, and so finds its replies. */
  calls: Calls
  facts: Facts
  charges: Map<string, Charge>
  /** For each reply with edits, whether it applied. */
  edits: Map<string, boolean>
  createdAt: string
  updatedAt: string
}

export interface RunSummary extends Facts {
  id: string
  title: string
  /** `interrupted`: unfinished, and no process is working on it. */
  status: Ending | 'running' | 'interrupted'
  state: State
  resumable: boolean
  repo: string
  base: string
  baseBranch?: string
  /** Null unless the run shipped. */
  branch: string | null
  repairs: number
  usage: Usage
  usageByRole: Partial<Record<Role, Usage>>
  edits: { applied: number; refused: number }
  model: string
  sandbox: string
  createdAt: string
  ms: number
}

export function advance(position: Position | undefined, entry: Entry): Position {
  if (entry.type === 'opened') {
    const { at, outputs, type: _type, ...opening } = entry
    const fresh = { state: 'ingest', halted: false, calls: {}, facts: {}, charges: new Map(), edits: new Map() } as const
    return { ...opening, ...fresh, hashes: outputs, createdAt: at, updatedAt: at }
  }
  if (!position) throw new Error('The journal does not begin with the opening of a run.')
  const next = { ...position, updatedAt: entry.at }
  switch (entry.type) {
    case 'resumed':
      return { ...next, settings: entry.settings, ending: undefined, halted: false, facts: { ...next.facts, message: undefined, reason: undefined } }
    case 'transition':
      return {
        ...next,
        ...(isState(entry.to) ? { state: entry.to } : { ending: entry.to }),
        hashes: { ...next.hashes, ...entry.outputs },
        calls: entry.calls,
        facts: { ...next.facts, ...entry.facts },
      }
    case 'halted':
      return { ...next, ending: entry.to, halted: true, facts: { ...next.facts, ...entry.facts } }
    case 'published':
      return { ...next, hashes: { ...next.hashes, ...entry.outputs }, facts: { ...next.facts, message: undefined, ...entry.facts } }
    case 'charged':
      return { ...next, charges: new Map(next.charges).set(entry.id, entry) }
    case 'edited':
      return { ...next, edits: new Map(next.edits).set(`${entry.role}-${entry.call}`, entry.applied) }
    default:
      return next
  }
}

export function summarise(position: Position): RunSummary {
  const { id, title, state, ending, repo, base, baseBranch, settings, facts, createdAt } = position
  const charges = [...position.charges.values()]
  const applied = [...position.edits.values()].filter(Boolean).length
  return {
    id,
    status: ending ?? 'running',
    title,
    branch: ending === 'shipped' ? position.branch : null,
    repairs: 0,
    ...facts,
    usage: totalUsage(charges),
    usageByRole: Object.fromEntries([...Map.groupBy(charges, ({ role }) => role)].map(([role, own]) => [role, totalUsage(own)])),
    edits: { applied, refused: position.edits.size - applied },
    state,
    resumable: !ending || position.halted,
    repo,
    base,
    baseBranch,
    model: settings.models.model,
    sandbox: settings.sandbox,
    createdAt,
    ms: Date.parse(position.updatedAt) - Date.parse(createdAt),
  }
}
