import { z } from 'zod'
import type { PastCommit } from '../core/history.ts'
import { type PlanDraft, planDraftSchema } from '../core/plan.ts'
import type { ProjectModel } from '../core/project.ts'
import type { Ticket } from '../core/ticket.ts'
import { selectContext } from '../graph/context.ts'
import type { Graph } from '../graph/types.ts'
import { describeAttachments, describeTicket } from './describe.ts'
import { readJson } from './json.ts'
import { plannerCorrections, plannerLooks } from './limits.ts'
import { lookAt } from './look.ts'
import { bullets, promptText, section } from './prompts.ts'
import type { Ask } from './types.ts'

const replySchema = z.object({
  look: z.array(z.string()).default([]),
  questions: z.array(z.string()).default([]),
  plan: planDraftSchema.nullable().default(null),
})

export interface PlannerBrief<Accepted> {
  ticket: Ticket
  project: ProjectModel
  graph: Graph
  history: PastCommit[]
  canPlayScenarios: boolean
  canMount: boolean
  /** What went wrong with an earlier plan. */
  evidence?: string
  review(draft: PlanDraft): { plan: Accepted } | { problems: string[] }
}

function describeMeans({ toolchain, generators, config }: ProjectModel, canPlayScenarios: boolean, canMount: boolean): string {
  const names = Object.keys(generators)
  return section(
    'Means',
    `Generators: ${names.join(', ') || 'none'}.`,
    canPlayScenarios ? `Scenarios can log in as: ${Object.keys(config.users).join(', ') || 'nobody'}.` : 'Scenarios cannot be played here.',
    toolchain === 'python' ? promptText('python/means') : !canMount && 'Components cannot be mounted in tests here.',
    config.urls.length > 0 && `Sample URLs: ${config.urls.join(' ')}`,
  )
}

export async function makePlan<Accepted>(
  ask: Ask,
  { ticket, project, graph, history, canPlayScenarios, canMount, evidence, review }: PlannerBrief<Accepted>,
): Promise<{ plan: Accepted } | { questions: string[] } | { problems: string[] }> {
  const parts = [
    selectContext(graph, ticket, history).text,
    describeMeans(project, canPlayScenarios, canMount),
    describeTicket(ticket),
    describeAttachments(ticket),
    section('An earlier plan failed', evidence),
  ]
  let looks = 0
  let corrections = 0
  let misshapen = false
  for (;;) {
    const reply = await ask({ role: 'planner', system: promptText('planner'), parts, schema: replySchema, spelledOut: !misshapen })
    const read = readJson(reply, replySchema)
    misshapen ||= 'problem' in read
    let problems = ['problem' in read ? read.problem : 'Reply with "plan" or "questions".']
    if ('value' in read) {
      const { look, questions, plan } = read.value
      if (questions.length > 0) return { questions }
      if (plan) {
        const reviewed = review(plan)
        if ('plan' in reviewed) return reviewed
        problems = reviewed.problems
      } else if (look.length > 0 && looks++ < plannerLooks) {
        parts.push(lookAt(graph, look), looks === plannerLooks ? 'You can look no further.' : '')
        continue
      }
    }
    if (corrections++ === plannerCorrections) return { problems }
    parts.push(section('Your last reply could not be used. Answer again in full', `<reply>\n${reply}\n</reply>`, bullets(problems)))
  }
}
