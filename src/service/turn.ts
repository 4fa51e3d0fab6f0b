import { UserError } from '../core/errors.ts'
import type { RunStore } from '../pipeline/journal.ts'
import type { Swap } from '../store/types.ts'
import { type Job, jobs } from './jobs.ts'
import { transact } from './records.ts'

type Amendment = Partial<Job> & { swaps?: Swap[] }

export class TurnLost extends UserError {
  constructor(id: string) {
    super('busy', `Another process has taken over job ${id}.`)
  }
}

/** One worker's hold on a job. Once another has taken the job, every write of this one fails. */
export class Turn {
  readonly store: RunStore
  job: Job

  private constructor(store: RunStore, job: Job) {
    this.store = store
    this.job = job
  }

  static async take(store: RunStore, job: Job): Promise<Turn> {
    const turn = new Turn(store, job)
    await turn.amend(async ({ turn: number, crashes, isTaken }) => ({ turn: number + 1, crashes: crashes + Number(isTaken ?? false), isTaken: true }))
    return turn
  }

  /** Changes the job, and other records in the same step. `plan` is called again if one of them changes meanwhile. */
  async amend(plan: (job: Job) => Promise<Amendment>): Promise<void> {
    let next = this.job
    await transact(this.store, async () => {
      const found = await jobs.find(this.store, this.job.id)
      if (found.value?.turn !== this.job.turn) throw new TurnLost(this.job.id)
      const { swaps = [], ...changes } = await plan(found.value)
      next = { ...found.value, ...changes }
      return [found.becomes(next), ...swaps]
    })
    this.job = next
  }
}
