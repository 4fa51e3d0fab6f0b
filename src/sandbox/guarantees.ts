import type { Sandbox } from './types.ts'

/** What a back end may promise. All of them hide the user's files and variables, cut off the internet, and keep locked files as they are. */
export const guarantees = {
  'own-kernel': 'its own kernel',
  'own-files': 'its own file system',
  'own-loopback': 'its own loopback',
  'own-processes': 'commands kept apart',
  'resource-caps': 'memory, process and disk caps',
}

export type Guarantee = keyof typeof guarantees

export function describeGuarantees(given: readonly Guarantee[]): string {
  const { Has, Lacks } = Object.groupBy(Object.keys(guarantees) as Guarantee[], (name) => (given.includes(name) ? 'Has' : 'Lacks'))
  return Object.entries({ Has, Lacks }).flatMap(([verb, names]) => (names ? `${verb}: ${names.map((name) => guarantees[name]).join('; ')}.` : [])).join(' ')
}

/**
 * Goes into the key of whatever a box downloads. A box with no file system of its own leaves its paths in that, and is trusted less.
 * One with its own kernel has its own system and speed, and takes nothing that was built in a weaker box.
 */
export const fetchedBy = ({ name, guarantees: given }: Sandbox): string[] => (given.includes('own-files') && !given.includes('own-kernel') ? [] : [name])

/** Goes into the key of whatever a box installs or builds, which also depends on a guest's own system. */
export const builtBy = (sandbox: Sandbox): string[] => (sandbox.identity ? [sandbox.identity] : fetchedBy(sandbox))
