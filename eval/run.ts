import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../src/core/errors.ts'
import { attemptWithCli, flagsFor, type ModelFlags } from './attempt.ts'
import { attemptInOneCall } from './baseline.ts'
import { grade } from './grade.ts'
import { type Attempt, readAttempt, writeAttempt } from './record.ts'
import { isAnswered } from './replies.ts'
import { outcomeOf } from './report.ts'
import { changesBetween, openApp, type Task } from './task.ts'

export interface RunOptions {
  out: string
  flags: ModelFlags
  /** How many tasks may work at once. Waiting for a reply takes no place. */
  jobs: number
  baseline?: boolean
  /** Return when all that is left waits for replies. */
  once?: boolean
  /** Run these tasks anew, and keep their earlier results beside the new ones. */
  again?: boolean
}

const pollMs = 1000

/** Takes a task as far as it can go now. Each result is stored before the next step, so a crash loses little. */
async function advance(task: Task, { out, flags, baseline }: RunOptions): Promise<Attempt> {
  const dir = join(out, task.name)
  const base = await openApp(task, join(dir, 'repo'))
  let attempt = readAttempt(dir)
  if (!attempt || attempt.awaits) {
    const own = flagsFor(task, flags)
    writeAttempt(dir, (attempt = await (baseline ? attemptInOneCall(task, base, own) : attemptWithCli(task, dir, own, attempt))))
  }
  if (outcomeOf(task, attempt) === 'ungraded') {
    const [result] = await grade([task], base, changesBetween(base.snapshot, await base.repository.snapshot(attempt.commit!)))
    writeAttempt(dir, (attempt = { ...attempt, grade: result }))
  }
  return attempt
}

/** Works on the tasks until each has a result. Returns false if the runner broke on one. */
export async function runTasks(tasks: Task[], options: RunOptions): Promise<boolean> {
  const attemptAt = ({ name }: Task) => readAttempt(join(options.out, name))
  const dirs = options.again ? tasks.map(({ name }) => join(options.out, name)) : []
  for (const dir of dirs.filter((path) => existsSync(path))) renameSync(dir, `${dir}.before-${Date.now()}`)
  const left = new Set(tasks.filter((task) => ['not run', 'waiting', 'ungraded'].includes(outcomeOf(task, attemptAt(task)))))
  const working = new Set<Task>()
  let sound = true

  async function work(task: Task): Promise<void> {
    working.add(task)
    try {
      const attempt = await advance(task, options)
      const detail = attempt.awaits?.map((file) => file.replace(/reply\.md$/, 'prompt.md')).join(' ') ?? attempt.grade?.message ?? attempt.message ?? ''
      console.error(`${task.name}: ${outcomeOf(task, attempt)} ${detail.split('\n')[0]}`)
      // A run that somebody else cancelled is resumed only by the next command.
      if (!attempt.awaits?.length) left.delete(task)
    } catch (error) {
      console.error(`${task.name}: no result: ${messageOf(error)}`)
      left.delete(task)
      sound = false
    }
    working.delete(task)
  }

  for (; left.size > 0; await sleep(pollMs)) {
    const ready = [...left].filter((task) => !working.has(task) && (attemptAt(task)?.awaits ?? []).every(isAnswered))
    if (options.once && ready.length + working.size === 0) break
    for (const task of ready.slice(0, options.jobs - working.size)) void work(task)
  }
  return sound
}
