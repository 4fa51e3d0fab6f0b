import { stage, type Layout } from '../../bubblewrap/layout.ts'
import type { Contents } from '../../protocol.ts'

/** Both lie in the stage, so that no command sees them. */
export const devices = `${stage}/dev`
export const agentSocket = `${stage}/agent.sock`
export const diskDevice = (index: number): string => `${devices}/disk-${index}`

/** A disk that stands for one file holds it under this name. */
export const loneFile = '.mergeproof-lone-file'
export const vsockPort = 52
/** What the console shows as init.sh starts, and once the agent can hear the host. */
export const firstWords = 'mergeproof: the kernel has started'
export const readyWords = 'mergeproof: the agent is listening'

/** What a restored guest must be told. */
export interface Waking extends Contents {
  seed: Buffer
  nowMs: number
  /** It is to be saved again, so another host will call. */
  saving: boolean
  /** The disk of the first layer. The other layers follow it, and then the mounts. */
  firstSlot: number
  layout: Layout
}
