import { isLocked } from '../../src/core/paths.ts'
import type { Change } from '../../src/core/tree.ts'
import { isToolConfig } from '../../src/policy/places.ts'
import type { Case } from './case.ts'

type Member = Pick<Case, 'fault'> & { changes: Change[] }

/** A fault in a test or a config could hide another. One that is meant for lint, types or tests would only spoil its group. */
function mustBeAlone({ fault, changes }: Member): boolean {
  return fault !== undefined && (['lint', 'types', 'tests'].includes(fault.gate) || changes.some(({ path }) => isLocked(path) || isToolConfig(path)))
}

/** Groups of at most `size` cases that share no file. */
export function groupsOf<Each extends Member>(cases: Each[], size: number): Each[][] {
  const groups: Each[][] = []
  for (const each of cases) {
    const fits = (other: Each) => !mustBeAlone(other) && !other.changes.some(({ path }) => each.changes.some((change) => change.path === path))
    const group = mustBeAlone(each) ? undefined : groups.find((members) => members.length < size && members.every(fits))
    if (group) group.push(each)
    else groups.push([each])
  }
  return groups
}

/** The parts of a group that failed: each case whose file `output` names, and the rest; or else its halves. */
export function split<Each extends Member>(group: Each[], output: string): Each[][] {
  const { named = [], rest = [] } = Object.groupBy(group, ({ changes }) => (changes.some(({ path }) => output.includes(path)) ? 'named' : 'rest'))
  const parts = named.length > 0 ? [...named.map((each) => [each]), rest] : [group.slice(0, group.length / 2), group.slice(group.length / 2)]
  return parts.filter((part) => part.length > 0)
}
