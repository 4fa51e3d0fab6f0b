/**
 * Plays mutants inside one Vitest process. Each test runs once as it is, which shows the mutants that it reaches, and is then
 * repeated, hooks and all, with each of those switched on.
 */

export interface SwitchRequest {
  /** The mutants to play. With none, the run only shows what each test reaches. */
  wanted: string[]
  /** No mutant is started this long after a file's first test. */
  budgetMs: number
  /** For the whole run of a suite. */
  timeoutMs: number
}

/** What was seen in one test file. A file with no `done` note says nothing of the mutants that it did not kill. */
export type SwitchNote = { file: string } & (
  /** A test ran these mutants' code. */
  | { kind: 'reached'; ids: string[] }
  /** Their code ran outside any test, where no switch is on. */
  | { kind: 'loaded'; ids: string[] }
  /** The test failed twice with the mutant on, and passed before, between and after with it off. */
  | { kind: 'killed'; ids: string[]; test: string }
  /** The mutant made the test hang, or time ran out. */
  | { kind: 'untried'; ids: string[] }
  /** Repeating the test shows nothing about these: it cannot be repeated, or runs their code only once. */
  | { kind: 'unsure'; ids: string[] }
  /** The test fails with no mutant on, so what it would have reached is unknown. */
  | { kind: 'failed'; test: string }
  | { kind: 'done' }
)

interface Task {
  name: string
  tasks?: Task[]
  fails?: boolean
  result?: { state: string; errors?: { message?: string }[] }
}

interface Hooks {
  beforeAll(hook: () => void): void
  afterAll(hook: () => void): void
}

type Outcome = 'passed' | 'failed' | 'hung' | 'unreached'

/** Its text is added to a test file, so it may use nothing from outside itself. */
function switchboard({ beforeAll, afterAll }: Hooks, { wanted, budgetMs, file, notesFile: guestFile }: SwitchRequest & { file: string; notesFile: string }): void {
  // This function travels as text, so it cannot import `boxFolder`.
  const notesFile = (process.env.MERGEPROOF_BOX ?? '') + guestFile
  const fs = globalThis.process?.getBuiltinModule?.('node:fs')
  if (!fs) return
  const shared = globalThis as { mergeproofReached?: Set<string>; mergeproofIsOn?(id: string): boolean }
  /** A mutant whose code runs more often than this in one test is taken to loop for ever. */
  const maxHits = 1_000_000
  // Tests fake the clocks, but not this one.
  const now = () => process.uptime() * 1000
  const note = (fields: object) => fs.appendFileSync(notesFile, `${JSON.stringify({ file, ...fields })}\n`)
  const open = new Set(wanted)
  let deadline = 0
  let active: string | undefined
  let hits = 0

  shared.mergeproofIsOn = (id) => {
    if (id === active && ++hits > maxHits) throw new Error('The mutant loops for ever.')
    return id === active
  }

  function drain(kind: 'reached' | 'loaded'): string[] {
    const ids = [...(shared.mergeproofReached ?? [])].flatMap((list) => JSON.parse(list) as string[])
    if (ids.length > 0) note({ kind, ids })
    return ids
  }

  /** Yields the mutant for each run of the test, and is told how that run went. */
  function* play(test: string): Generator<string | undefined, void, Outcome> {
    drain('loaded')
    const first = yield undefined
    const reached = drain('reached').filter((id) => open.has(id))
    if (first !== 'passed') return note({ kind: 'failed', test })
    for (const [at, id] of reached.entries()) {
      if (now() > deadline) return note({ kind: 'untried', ids: reached.slice(at) })
      let outcome = yield id
      for (let failures = 1; outcome === 'failed' || outcome === 'hung'; failures++) {
        if ((yield undefined) !== 'passed') return note({ kind: 'unsure', ids: reached.slice(at) })
        if (outcome === 'hung' || failures === 2) break
        if ((outcome = yield id) === 'passed') outcome = 'unreached'
      }
      if (outcome === 'failed') open.delete(id)
      if (outcome !== 'passed') note({ kind: { failed: 'killed', hung: 'untried', unreached: 'unsure' }[outcome], ids: [id], test })
    }
  }

  function outcomeOf({ result }: Task): Outcome {
    const { state, errors = [] } = result!
    Object.assign(result!, { state: 'run', errors: undefined })
    if (hits > maxHits || errors.some(({ message }) => /^(Test|Hook) timed out/.test(message ?? ''))) return 'hung'
    if (active !== undefined && hits === 0) return 'unreached'
    return state === 'fail' ? 'failed' : 'passed'
  }

  function wire(task: Task, titles: string[]): void {
    Object.assign(task, { concurrent: false, retry: 0 })
    if (task.tasks) return task.tasks.forEach((inner) => wire(inner, [...titles, inner.name]))
    if (task.fails) return
    const runs = play(titles.join(' > '))
    let started = false
    // Vitest compares its count with `repeats` before each run. No hook is called at that moment in every version.
    const valueOf = () => {
      const { done, value } = started ? runs.next(outcomeOf(task)) : runs.next()
      started = true
      active = value ?? undefined
      hits = 0
      shared.mergeproofReached?.clear()
      if (done) task.result!.state = 'pass'
      return done ? -1 : Infinity
    }
    Object.assign(task, { repeats: { valueOf } })
  }

  // Versions differ in which argument is the file, and take named parameters for fixtures.
  beforeAll(function () {
    const earlier = fs.existsSync(notesFile) ? fs.readFileSync(notesFile, 'utf8').split('\n').slice(0, -1) : []
    for (const { kind, ids } of earlier.map((line) => JSON.parse(line) as { kind: string; ids: string[] })) if (kind === 'killed') open.delete(ids[0]!)
    deadline = now() + budgetMs
    wire(([...arguments] as Task[]).findLast((argument) => argument?.tasks)!, [])
  })
  afterAll(() => {
    drain('loaded')
    note({ kind: 'done' })
  })
}

/** A test file's text, with the switchboard after it. */
export function withSwitchboard(text: string, settings: Parameters<typeof switchboard>[1]): string {
  return `${text}\n;import * as mergeproofVitest from 'vitest'\n;(${String(switchboard)})(mergeproofVitest, ${JSON.stringify(settings)})\n`
}
