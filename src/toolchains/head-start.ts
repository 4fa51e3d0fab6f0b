/** Set for a command that is started before its tree and its input are there. */
export const headStartVariable = 'MERGEPROOF_HEAD_START'
export const readyLine = 'mergeproof: ready for input'

/** Runs in the box. `warmUp` may load installed packages, and must read nothing of the repository's: its files are still to come. */
export async function useHeadStart(warmUp: () => Promise<unknown>): Promise<void> {
  if (!process.env[headStartVariable]) return
  delete process.env[headStartVariable]
  await warmUp()
  process.stdout.write(`\n${readyLine}\n`)
}
