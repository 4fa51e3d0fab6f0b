import { randomUUID } from 'node:crypto'
import type { ProjectModel } from '../core/project.ts'
import type { Change, FileTree } from '../core/tree.ts'
import type { Box } from '../sandbox/types.ts'
import { indexProject } from '../toolchains/index-project.ts'
import { baseShape, shapeOf } from '../toolchains/shape.ts'
import { Crash, type Workbench } from '../toolchains/workbench.ts'
import type { Environment } from '../workspace/types.ts'
import type { BaseInput, BoxOptions, GateInput, Revision } from './gate.ts'
import type { Borrow, Loan } from './residents.ts'
import type { Spares } from './spares.ts'

export function once<Result>(compute: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined
  return () => (result ??= compute())
}

interface Parts {
  tree: FileTree
  project: ProjectModel
  changes: readonly Change[]
  environment(): Promise<Environment>
  /** Absent for the base itself. */
  base?: Revision
  /** Without this, every box is fresh. */
  lend?: Borrow
  spares?: Spares
}

export function createRevision({ base, lend, spares, ...parts }: Parts, signal: AbortSignal): Revision {
  const { tree, project, changes, environment } = parts

  async function borrow({ resident, spare, ...options }: BoxOptions): Promise<Loan> {
    if (resident && lend) return lend(revision, { ...options, resident })
    if (spare && spares) return spares.open(revision, spare, options)
    const box = await (await environment()).openBox({ ...options, changes })
    return { box, giveBack: () => box.close() }
  }

  async function withBox<Result>({ timeoutMs, ...options }: BoxOptions, use: (box: Box) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted()
    const { box, reused, giveBack } = await borrow(options)
    const end = timeoutMs ? AbortSignal.any([signal, AbortSignal.timeout(timeoutMs * box.slowdown)]) : signal
    const close = () => void box.close()
    end.addEventListener('abort', close)
    const [outcome] = await Promise.allSettled([end.aborted ? Promise.reject(end.reason) : use(box)])
    end.removeEventListener('abort', close)
    const ended = end.aborted
    await giveBack(outcome.status === 'fulfilled' && !ended)
    // What a tool said while its box was closing under it means nothing, and must not be cached.
    signal.throwIfAborted()
    if (ended) throw new Crash(`the work was stopped after ${(timeoutMs! * box.slowdown) / 1000} s`)
    if (outcome.status === 'fulfilled') return outcome.value
    // A worker may have died of its age, or of an earlier tree. Only a new one's failure counts.
    if (reused) return withBox({ ...options, timeoutMs }, use)
    throw outcome.reason
  }

  const revision: Revision = {
    ...parts,
    isWarm: lend !== undefined,
    // A change whose dependencies cannot be installed can still be read.
    graph: once(async () => (base && !changes.length ? base.graph() : indexProject(tree, project, (await environment().catch(() => undefined))?.installedDir))),
    shape: once(async () => (base && changes.length ? shapeOf(await base.graph(), await revision.graph(), changes) : baseShape)),
    withBox,
  }
  return revision
}

/** The same tree under a layout that no worker has seen. They generate code again, and reuse no result. */
export const afresh = (revision: Revision): Revision => ({ ...revision, shape: once(async () => ({ ...(await revision.shape()), layout: randomUUID() })) })

/** The base in the workers that have just read the change, unless they would have to start again for it. */
export async function nearestBase(input: GateInput): Promise<BaseInput> {
  return input.warmBase && !(await input.candidate.shape()).config ? input.warmBase : input
}

/** Runs a tool's adapter in a box with this revision. */
export async function withBench<Result>(revision: Revision, options: BoxOptions, use: (bench: Workbench) => Promise<Result>): Promise<Result> {
  const [{ installedDir, warnings }, { layout }] = await Promise.all([revision.environment(), revision.shape()])
  const { tree, project } = revision
  return revision.withBox(options, (box) => use({ box, installedDir, tree, project, layout, setUpWell: !warnings.length }))
}

/** The regular files that the change adds or edits. */
export function changedFiles({ changes }: Revision): string[] {
  return changes.filter(({ content, mode }) => content && mode !== 'symlink').map(({ path }) => path)
}
