/** Does what can be done for a job now. Returns how many milliseconds from now to call again, if at all. */
export type Attend = (id: string) => Promise<number | undefined>

/** Hands open jobs to workers, at least once each. The store decides what is open, and who may work. */
export interface Queue {
  /** Only saves time: every open job is found without it. */
  offer(id: string): void
  /** Takes no job once `signal` aborts, and resolves when those under way have returned. */
  work(attend: Attend, concurrency: number, signal: AbortSignal): Promise<void>
  close(): Promise<void>
}
