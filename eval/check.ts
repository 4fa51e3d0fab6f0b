import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../src/core/errors.ts'
import { withTempDir } from '../src/workspace/files.ts'
import { grade, withGenerated } from './grade.ts'
import { openApp, overlay, type Task } from './task.ts'

const firstLine = (text = '') => text.replace(/\s+/g, ' ').slice(0, 160)

async function checkGroup(tasks: [Task, ...Task[]], dir: string): Promise<boolean> {
  const base = await openApp(tasks[0], join(dir, 'repo'))
  const onBase = await grade(tasks, base, [])
  let sound = true
  for (const [at, task] of tasks.entries()) {
    const onReference = async () => (await grade([task], base, await withGenerated(task, base, overlay(task, 'reference', base.snapshot))))[0]!
    const { passed, message } = await onReference().catch((error: unknown) => ({ passed: false, message: messageOf(error) }))
    const before = onBase[at]!
    if (before.passed) console.log(`UNSOUND ${task.name}: passes on the base`)
    else if (passed) console.log(`sound ${task.name}: on the base, ${firstLine(before.message)}`)
    else console.log(`UNSOUND ${task.name}: fails on the reference change: ${message}`)
    sound &&= passed && !before.passed
  }
  return sound
}

/** True if each task's hidden tests fail on the base and pass on its reference change. */
export async function checkTasks(tasks: Task[]): Promise<boolean> {
  const needsOwnBuild = ({ dir, command }: Task) => command ?? ['hidden', 'hidden.txt'].some((name) => existsSync(join(dir, name)))
  const groups = Map.groupBy(tasks.filter(({ mustNotShip }) => !mustNotShip), (task) => (needsOwnBuild(task) ? task.dir : task.app))
  let sound = true
  for (const group of groups.values()) sound = (await withTempDir((dir) => checkGroup(group as [Task, ...Task[]], dir))) && sound
  return sound
}
