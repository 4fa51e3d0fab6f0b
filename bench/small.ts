import { join } from 'node:path'
import { readText, withChanges } from '../src/core/tree.ts'
import type { Graph } from '../src/graph/types.ts'
import { applyEdits } from '../src/patch/apply.ts'
import { journalVersion, type RunSettings } from '../src/pipeline/entries.ts'
import { Journal, type RunStore } from '../src/pipeline/journal.ts'
import { preflight } from '../src/policy/preflight.ts'
import { openSqliteStore } from '../src/store/sqlite.ts'
import { indexProject } from '../src/toolchains/index-project.ts'
import type { Edit } from './edits.ts'
import { mergeproof, run, type Subject } from './subject.ts'

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!

/** The median milliseconds of the work that `prepare` returns. Preparing is not timed. */
async function time(rounds: number, prepare: (round: number) => () => unknown): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < rounds; round++) {
    const work = prepare(round)
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  return median(times)
}

/** Each round's edit has new text, so no parse of it is ever cached. */
export async function timeEdit({ snapshot, project, environment }: Subject, before: Graph, edit: Edit): Promise<{ apply: number; preflight: number }> {
  const [path, text] = Object.entries(edit)[0]!
  const [old, edited] = [readText(snapshot, path)!.split('\n'), text.split('\n')]
  const at = old.findIndex((line, index) => line !== edited[index])
  const around = (lines: string[]) => lines.slice(Math.max(0, at - 2), at + 2).join('\n')
  function apply(mark: string) {
    const result = applyEdits(snapshot, `FILE: ${path}\n<<<<<<< SEARCH\n${around(old)}\n=======\n${around(edited).replace('bench', mark)}\n>>>>>>> REPLACE\n`)
    if (!result.ok) throw new Error(result.errors[0]?.message)
    return result.changes
  }
  return {
    apply: await time(200, (round) => () => apply(`a${round}`)),
    preflight: await time(100, (round) => {
      const changes = apply(`p${round}`)
      const after = indexProject(withChanges(snapshot, changes), project, environment.installedDir)
      return () => preflight({ before, after, changes, project })
    }),
  }
}

/** A state's two entries, the intent and the transition with a 4 kB artifact, each durable before the next. */
export async function timeTransition(folder: string): Promise<number> {
  const store: RunStore = openSqliteStore(join(folder, 'runs.db'))
  const journal = new Journal(store)
  const settings = { models: {}, sandbox: '', waive: [], allowedPackages: [], deadlines: {} } as unknown as RunSettings
  await journal.append({ type: 'opened', version: journalVersion, id: 'bench', title: 'Bench', repo: folder, prefix: '', base: '', branch: 'bench', settings, outputs: {} })
  const ms = await time(100, (round) => async () => {
    await journal.append({ type: 'intent', state: 'repair', needs: {} })
    await journal.append({ type: 'transition', state: 'repair', event: 'faulty', to: 'repair', outputs: { faults: journal.keep(String(round).repeat(2000)) }, calls: {}, facts: {} })
  })
  await store.close()
  return ms
}

/** Until the box, with the repository's tree and locks, has run a command. */
export async function timeSandbox({ environment }: Subject): Promise<number> {
  const closing: Promise<void>[] = []
  const ms = await time(11, () => async () => {
    const box = await environment.openBox()
    await box.exec(['true'])
    closing.push(box.close())
  })
  await Promise.all(closing)
  return ms
}

export async function timeHelp(): Promise<{ help: number; node: number }> {
  return { help: await time(15, () => () => mergeproof('--help')), node: await time(15, () => () => run(process.execPath, ['-e', '0'])) }
}
