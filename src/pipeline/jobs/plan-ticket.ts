import { describeDiagnostics, describePlan } from '../../agents/describe.ts'
import { makePlan } from '../../agents/planner.ts'
import { redact } from '../../core/redact.ts'
import { canMountComponents } from '../../gates/tests/setup.ts'
import { withSourceFrames } from '../../graph/localise/frames.ts'
import { indexProject } from '../../toolchains/index-project.ts'
import { folderTree } from '../../workspace/folder.ts'
import { readHistory } from '../../workspace/history.ts'
import type { Handler } from '../context.ts'
import { reviewPlan } from '../plan-review.ts'

export const planTicket: Handler<'map'> = async ({ repository, snapshot, project, journal, ask }, { ticket, plan: earlier, faults = [], concessions }) => {
  const { id: runId, settings } = journal.position
  const graph = indexProject(snapshot, project)
  const canPlayScenarios = ['nuxt', 'vite'].includes(project.toolchain) && ![...settings.waive, ...project.config.waive].includes('render')
  const setting = { snapshot, project, runId, ticket, graph, canPlayScenarios, allowedPackages: settings.allowedPackages }
  const evidence = earlier && [describePlan(earlier), describeDiagnostics(faults.flatMap(({ diagnostics }) => diagnostics)), concessions?.reopened].join('\n')
  const history = await readHistory(repository.root, snapshot.commit)
  // Source maps come from a build, so they are in the working folder and not in the commit.
  const traced = withSourceFrames(ticket, folderTree(repository.root), project.root)
  const result = await makePlan(ask, { ...setting, canMount: canMountComponents({ tree: snapshot, project }), ticket: traced, history, evidence, review: (draft) => reviewPlan(draft, setting) })

  if ('questions' in result) {
    return { event: 'vague', facts: { message: 'The ticket cannot be planned as it stands.', questions: result.questions.map(redact) } }
  }
  if ('problems' in result) {
    return { event: 'unusable', facts: { reason: 'model', message: redact(`The planner gave no usable plan. ${result.problems.join(' ')}`) } }
  }
  const { plan } = result
  return {
    event: 'planned',
    outputs: { plan, dependencies: null, contract: null, code: null, proofs: null, faults: null, candidate: null },
    facts: { title: redact(plan.title), category: plan.category },
  }
}
