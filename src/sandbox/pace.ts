/** Tells code in a box how much slower than usual the box is. It is set only where that is so. */
export const slowdownVariable = 'MERGEPROOF_SLOWDOWN'

/** A wait or a deadline, for code that runs in a box. The host asks `Box.slowdown` instead. */
export const paced = (ms: number): number => ms * (Number(process.env[slowdownVariable]) || 1)
