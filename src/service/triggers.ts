import { findRemote } from '../forge/remote.ts'
import type { Actor, Occurrence, TrackerName } from '../ticket/trackers/types.ts'
import type { Served } from './config.ts'

/** What starts a run in one repository from one tracker. */
export interface Trigger {
  repository: Served
  labels: string[]
  /** Ids or logins, or `*`. Without a list, whoever may push. */
  people?: string[]
}

const isSame = (one: string | undefined, other: string): boolean => one?.toLowerCase() === other.toLowerCase()

function triggerIn(repository: Served, tracker: TrackerName, project: string): Trigger | undefined {
  const { url = '', label, linear, jira, sentry } = repository
  const remote = findRemote(url)
  const own = { repository, labels: [label] }
  if (tracker === 'linear') return isSame(linear?.team, project) ? { ...own, people: linear!.people } : undefined
  if (tracker === 'jira') return isSame(jira?.project, project) ? { ...own, people: jira!.people } : undefined
  if (tracker === 'sentry') return isSame(sentry?.project, project) ? { repository, labels: sentry!.alerts, people: ['*'] } : undefined
  return remote?.forge.name === tracker && isSame(remote.path, project) ? { ...own, people: repository.people } : undefined
}

const isListed = (people: string[], { id, login }: Actor): boolean => people.some((person) => person === '*' || person === id || isSame(login, person))

/** The trigger that an event pulls, or why it pulls none. */
export function triggerFor(repositories: Served[], event: Occurrence & { tracker: TrackerName }): Trigger | string {
  const triggers = repositories.flatMap((repository) => triggerIn(repository, event.tracker, event.project) ?? [])
  if (triggers.length === 0) return 'No configured repository takes tickets from this project.'
  const trigger = triggers.find(({ labels }) => event.kind !== 'labelled' || labels.some((label) => event.labels.some((added) => isSame(added, label))))
  if (!trigger) return 'No label or alert that starts a run was added.'
  // Whoever the tracker lets close a ticket may stop its run.
  return event.kind === 'closed' || !trigger.people || isListed(trigger.people, event.actor) ? trigger : 'This person may not start a run.'
}
