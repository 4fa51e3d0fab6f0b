/** Holds a box's raw materials while it is built, and is covered before any command runs. */
export const stage = '/stage'
export const stagedLayer = (index: number): string => `${stage}/layers/${index}`
export const stagedMount = (index: number): string => `${stage}/mounts/${index}`
/** One sized tmpfs behind everything that a command can write. */
export const disk = `${stage}/disk`
/** Node's compile cache for the agent, which would otherwise spend most of its start on stripping types. */
export const compiled = `${stage}/compiled`
export const stagedSnapshot = `${stage}/start.blob`
export const guestBwrap = '/opt/bwrap'

/** Who commands see themselves as. */
export const guestId = 1000
/** Who they are on the host when root runs Mergeproof: an id that neither Debian nor systemd hands out. */
export const strangerId = 65_521

/** What the host has staged, for the agent to put together. */
export interface Layout {
  layers: number
  mounts: { guest: string; writable?: boolean }[]
  /** The guest paths of Node and Mergeproof. */
  runtime: string[]
  /** The agent starts as the host's root, and must become `strangerId`. */
  root: boolean
}
