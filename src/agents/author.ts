import type { Diagnostic } from '../core/diagnostic.ts'
import { isSecretFile } from '../core/paths.ts'
import type { Change } from '../core/tree.ts'
import { applyEdits } from '../patch/apply.ts'
import { proseOf } from '../patch/prose.ts'
import { outOfScope } from '../policy/scope.ts'
import { describeFault } from './describe.ts'
import { lookAt } from './look.ts'
import type { Ask, Assignment, Fault } from './types.ts'

export interface Work {
  reply: string
  /** Empty if the reply was refused. */
  changes: Change[]
  refused: Diagnostic[]
}

function judge({ graph, writable }: Assignment, reply: string): Work {
  const result = applyEdits(graph.tree, reply)
  const paths = result.ok ? result.changes.map(({ path }) => path) : result.errors.flatMap(({ path }) => path || [])
  // Scope is judged before a miss is explained, since the explanation quotes the file.
  const trespasses = outOfScope([...new Set(paths)], (path) => writable(path) && !isSecretFile(path))
  if (trespasses.length > 0) return { reply, changes: [], refused: trespasses }
  if (result.ok) return { reply, changes: result.changes, refused: [] }
  return { reply, changes: [], refused: result.errors.map(({ code, path, message }) => ({ gate: 'edit', code, path: path || null, line: null, message })) }
}

/** Asks an author for edits, lets it look around once, and applies its reply whole or not at all. */
export async function author(ask: Ask, assignment: Assignment, fault?: Fault): Promise<Work> {
  const { role, system, graph } = assignment
  const parts = [...assignment.parts, ...(fault ? describeFault(fault) : [])]
  const work = judge(assignment, await ask({ role, system, parts }))
  const queries = [...proseOf(work.reply).matchAll(/^\W*LOOK:[\s*`]*(.*?)[\s*`]*$/gm)].map((match) => match[1]!)
  if (work.changes.length > 0 || queries.length === 0) return work
  return judge(assignment, await ask({ role, system, parts: [...parts, lookAt(graph, queries), 'You can look no further.'] }))
}
