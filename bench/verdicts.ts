import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Verdict } from '../src/core/verdict.ts'
import { backgroundAtRest } from '../src/pipeline/background/client.ts'
import { git } from '../src/workspace/git.ts'
import type { Edit } from './edits.ts'
import { type Cost, measure } from './processes.ts'
import { mergeproof, type Subject } from './subject.ts'

export type Sample = Cost & { result: string[] }

/** Makes `edit` the working tree's only change, and times a whole `verify` process. Its notes name each gate that did not pass. */
export async function timeVerify({ dir, repository: { root } }: Subject, edit: Edit, ...flags: string[]): Promise<Sample> {
  await git({ cwd: root }, ['reset', '--quiet', '--hard'])
  await git({ cwd: root }, ['clean', '--quiet', '-fd'])
  for (const [path, text] of Object.entries(edit)) writeFileSync(join(root, path), text)
  const { result: output, ...cost } = await measure(() => mergeproof('verify', '--json', '--repo', dir, ...flags))
  const { gates, error } = JSON.parse(output) as Verdict & { error?: { message: string } }
  if (error) throw new Error(error.message)
  console.error(`${Object.keys(edit).join(', ') || 'no change'} ${flags.join(' ')}: ${Math.round(cost.wallMs)} ms, CPU ${cost.cpuMs} ms`)
  for (const { name, status, ms, summary } of gates) console.error(`    ${name} ${status} ${ms} ms: ${summary.slice(0, 200)}`)
  return { ...cost, result: gates.filter(({ status }) => status === 'failed' || status === 'unverified').map(({ name, status }) => `${name} ${status}`) }
}

/** Each full proof starts from a background process that is at rest, and has never seen its edit. */
export async function timeProofs(subject: Subject, edits: Edit[]): Promise<Sample[]> {
  const samples: Sample[] = []
  for (const edit of edits) {
    await backgroundAtRest(subject.dir)
    samples.push(await timeVerify(subject, edit))
  }
  return samples
}

/** Each sample starts from workers that are at rest on the unchanged tree, and have never seen its edit. */
export async function timeWarm(subject: Subject, edits: Edit[]): Promise<Sample[]> {
  const samples: Sample[] = []
  for (const edit of edits) {
    await backgroundAtRest(subject.dir)
    samples.push(await timeVerify(subject, edit, '--quick'))
    await timeVerify(subject, {}, '--quick')
  }
  return samples
}
