import { keyOf } from '../core/hash.ts'
import type { Box } from '../sandbox/types.ts'
import { type ResidentBox, toResident } from '../toolchains/resident.ts'
import type { Clone } from './clones.ts'
import type { BoxOptions, Revision } from './gate.ts'
import { maxResidentUses } from './limits.ts'
import { hasRoom } from './memory.ts'

interface Resident {
  key: string
  box: ResidentBox
  /** Where the box's tree has ever differed from the base. */
  touched: Set<string>
  uses: number
}

/** A box on loan. It is kept for the next tree only if the work in it went well. */
export interface Loan {
  box: Box
  /** True if the box has served before. */
  reused?: boolean
  giveBack(wentWell: boolean): Promise<void>
}

export type Wanted = BoxOptions & { resident: {} }
export type Borrow = (revision: Revision, wanted: Wanted) => Promise<Loan>

/** The boxes that stay open for one verifier, one under each name. */
export interface Residents {
  borrow: Borrow
  /** A box that no change has been in, so that what it says of the base is as good as a fresh one's word. */
  borrowUntouched: Borrow
  /** Closes the box that has been idle longest. False if none is idle. */
  evict(): Promise<boolean>
  close(): Promise<void>
}

/** Brings a box to this revision's tree. False if it cannot be: a locked file differs, or the box has died. */
async function update({ box, touched }: Resident, { tree, changes }: Revision): Promise<boolean> {
  for (const path of [...box.written, ...changes.map((change) => change.path)]) touched.add(path)
  const wanted = [...touched].map((path) => ({ path, content: tree.read(path) ?? null, mode: tree.mode(path) ?? 'file' }))
  return box.write(wanted).then(() => true, () => false)
}

/** How the box is opened, and a key that is the same for all the trees that it could serve. */
export async function termsOf(revision: Revision, { resident: { name, restartOn, locked }, ...given }: Wanted) {
  const [environment, shape] = await Promise.all([revision.environment(), revision.shape()])
  // A changed config is code of the change's that runs inside the checker.
  const { unlocked = !locked && !shape.config, mounts = [], ...rest } = given
  return { key: keyOf(name, environment.key, rest, mounts, shape[restartOn], unlocked), options: { ...rest, mounts, unlocked } }
}

/** A box that `clone` can give is never kept. */
export function createResidents(clone?: Clone): Residents {
  const idle = new Map<string, Resident>()
  const turns = new Map<string, Promise<void>>()
  let closed = false

  async function take(revision: Revision, wanted: Wanted, untouched: boolean): Promise<Resident> {
    const { name } = wanted.resident
    const [environment, { key, options }] = await Promise.all([revision.environment(), termsOf(revision, wanted)])
    const kept = idle.get(name)
    idle.delete(name)
    if (kept?.key === key && !(untouched && kept.touched.size) && (await update(kept, revision))) return kept
    await kept?.box.close()
    const { changes } = revision
    return { key, box: toResident(await environment.openBox({ ...options, changes }), changes), touched: new Set(changes.map(({ path }) => path)), uses: 0 }
  }

  async function evict(): Promise<boolean> {
    const [name, oldest] = idle.entries().next().value ?? []
    idle.delete(name!)
    await oldest?.box.close()
    return oldest !== undefined
  }

  async function keep(revision: Revision, wanted: Wanted, untouched: boolean): Promise<Loan> {
    const resident = await take(revision, wanted, untouched)
    return {
      box: resident.box,
      reused: resident.uses++ > 0,
      async giveBack(wentWell) {
        if (wentWell && !closed && !resident.box.spent && resident.uses < maxResidentUses && hasRoom()) idle.set(wanted.resident.name, resident)
        else await resident.box.close()
      },
    }
  }

  const lend = (untouched: boolean): Borrow => async (revision, wanted) => {
    const { name } = wanted.resident
    const [earlier, turn] = [turns.get(name), Promise.withResolvers<void>()]
    turns.set(name, turn.promise)
    await earlier
    try {
      const loan = (await clone?.(revision, wanted)) ?? (await keep(revision, wanted, untouched))
      return { ...loan, giveBack: (wentWell) => loan.giveBack(wentWell).finally(turn.resolve) }
    } catch (error) {
      turn.resolve()
      throw error
    }
  }

  return {
    evict,
    borrow: lend(false),
    borrowUntouched: lend(true),
    async close() {
      closed = true
      while (await evict());
    },
  }
}
