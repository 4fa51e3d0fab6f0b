import type { GateName } from '../core/diagnostic.ts'
import { messageOf } from '../core/errors.ts'
import { isLocked } from '../core/paths.ts'
import type { Box } from '../sandbox/types.ts'
import { type ResidentBox, toResident } from '../toolchains/resident.ts'
import type { Revision } from './gate.ts'
import { type Borrow, type Loan, termsOf, type Wanted } from './residents.ts'

interface Parts {
  base: Revision
  /** Has the gate start its workers on the base alone, in the boxes that `lend` gives. */
  heat(gate: GateName, lend: Borrow): Promise<unknown>
  signal: AbortSignal
  onProgress?(text: string): void
}

/** Lends a box of its own from the base's warm snapshot, with the revision's changes. Undefined if the work needs an ordinary one. */
export type Clone = (revision: Revision, wanted: Wanted) => Promise<Loan | undefined>

export function createClones({ base, heat, signal, onProgress }: Parts): Clone {
  /** The keys of snapshots that could not be made or restored. */
  const broken = new Set<string>()
  /** A clone has failed on these, and only a new worker's failure counts. */
  const doubted = new WeakSet<Revision>()

  /** False if the gate has no use for this box, or leaves it unfit for another tree. */
  async function heatBox({ resident: { gate, name } }: Wanted, key: string, open: () => Promise<Box>): Promise<boolean> {
    let box: ResidentBox | undefined
    let failed = false
    const declined = new Error('This box is not the one that is being heated.')
    await heat(gate, async (revision, wanted) => {
      if (revision.changes.length > 0 || box?.spent || (await termsOf(revision, wanted)).key !== key) throw declined
      if (!box) onProgress?.(`Starting workers on the base, to take their snapshot: ${name.trim()}`)
      box ??= toResident(await open().catch((error: unknown) => ((failed = true), Promise.reject(error))), [])
      return { box, giveBack: async (wentWell) => void (failed ||= !wentWell) }
    }).catch((error: unknown) => {
      if (error !== declined) throw error
    })
    // A gate may keep a failure to itself.
    signal.throwIfAborted()
    if (failed || box?.crashed) throw new Error('its workers failed on the base')
    return box !== undefined && !box.spent
  }

  return async (revision, wanted) => {
    const { changes } = revision
    const [{ key, options }, shape, own, environment] = await Promise.all([termsOf(revision, wanted), revision.shape(), revision.environment(), base.environment()])
    const fits = own.key === environment.key && !shape[wanted.resident.restartOn] && (options.unlocked || !changes.some(({ path }) => isLocked(path)))
    if (!fits || broken.has(key) || doubted.has(revision)) return undefined
    const clone = await environment.cloneBox(options, { key, signal, heat: (open) => heatBox(wanted, key, open) }).catch((error: unknown) => {
      signal.throwIfAborted()
      broken.add(key)
      onProgress?.(`No warm snapshot for ${wanted.resident.name.trim()}, so it starts afresh: ${messageOf(error)}`)
    })
    if (!clone) return undefined
    const box = toResident(clone, [])
    async function giveBack(wentWell: boolean): Promise<void> {
      await box.close()
      if ((wentWell && !box.crashed) || signal.aborted) return
      doubted.add(revision)
      onProgress?.(`The work failed in a clone, so its snapshot will be taken again: ${wanted.resident.name.trim()}`)
      await box.forget?.()
    }
    return box.write(changes).then(() => ({ box, reused: true, giveBack }), () => giveBack(false).then(() => undefined))
  }
}
