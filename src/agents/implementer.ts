import type { Target } from '../core/plan.ts'
import { describeAttachments, describePlan } from './describe.ts'
import { conventions } from './notes.ts'
import { bullets, promptFor, section } from './prompts.ts'
import { showBackground, showContract, showFiles } from './sources.ts'
import type { Assignment, Desk } from './types.ts'

const ownerOfSide: Record<string, Target['owner']> = { server: 'backend', app: 'frontend' }

export function implementerAssignment(owner: Target['owner'], { ticket, plan, project, graph }: Desk): Assignment {
  const targets = plan.targets.filter((target) => target.owner === owner)
  const paths = targets.map(({ path }) => path)
  // In a small change, one owner works on both sides.
  const sides = [...new Set([owner, ...paths.flatMap((path) => ownerOfSide[graph.sideOf(path)] ?? [])])]
  return {
    role: owner,
    graph,
    system: promptFor(project, ...sides, 'code', 'edits', 'look'),
    parts: [
      conventions(graph.tree, project, sides),
      describePlan(plan),
      plan.contract.length === 0 ? describeAttachments(ticket) : showContract(graph, plan, { server: sides.includes('backend') }),
      ...showBackground(graph, plan, paths),
      section('Your targets: write these and no others', bullets(paths), showFiles(graph, targets.filter(({ action }) => action === 'patch'))),
    ],
    writable: (path) => paths.includes(path),
  }
}
