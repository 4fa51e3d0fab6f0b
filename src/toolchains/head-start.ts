/** Set for a command that is started before its tree and its input are there. */
export const headStartVariable = 'MERGEPROOF_HEAD_START'
export const readyLine = 'mergeproof: ready for input'

const isEarly = headStartVariable in process.env
// The app and its tests get this environment.
delete process.env[headStartVariable]

/** Runs in the box. `warmUp` may load installed packages, and must read nothing of the repository's: its files are still to come. */
export async function useHeadStart(warmUp: () => Promise<unknown>): Promise<void> {
  if (!isEarly) return
  await warmUp()
  process.stdout.write(`\n${readyLine}\n`)
}
