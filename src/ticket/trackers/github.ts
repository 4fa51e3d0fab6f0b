import { z } from 'zod'
import { github as forge } from '../../forge/github.ts'
import { draftOf, idSchema, ignored } from './events.ts'
import { forgeTracker, instructionIn } from './forges.ts'
import { checkHmac } from './signature.ts'
import type { Tracker } from './types.ts'

const numbered = z.object({ number: z.int() })
const envelope = z.object({ repository: z.object({ full_name: z.string() }), sender: z.object({ id: idSchema, login: z.string(), type: z.string().optional() }) })
const labelled = z.object({
  label: z.object({ name: z.string() }),
  issue: numbered.extend({ title: z.string(), body: z.string().nullish(), html_url: z.string().optional(), state: z.string().optional() }),
})
const thread = z.object({ issue: numbered.extend({ pull_request: z.unknown().optional() }).optional(), pull_request: numbered.optional() })
const commented = z.object({
  comment: z.object({ id: idSchema, body: z.string().nullish(), path: z.string().optional(), line: z.int().nullish() }),
})

const closings = ['issues.closed', 'issues.deleted', 'pull_request.closed']
const comments = ['issue_comment.created', 'pull_request_review_comment.created', 'pull_request_review.submitted']

export const github: Tracker = {
  ...forgeTracker(forge, /^([\w.-]+\/[\w.-]+)\/issues\/(\d+)\/?$/),
  deliveryHeaders: ['x-github-delivery'],
  verify: (delivery, secret) => checkHmac(delivery, secret, 'X-Hub-Signature-256', 'sha256='),
  read(payload, headers) {
    const event = `${headers['x-github-event']}.${payload.action}`
    if (!['issues.labeled', ...closings, ...comments].includes(event)) return ignored('This kind of event starts nothing.')
    const { repository: { full_name: project }, sender } = envelope.parse(payload)
    const about = { project, actor: { id: sender.id, login: sender.login } }
    if (event === 'issues.labeled') {
      const { label, issue } = labelled.parse(payload)
      const key = `${project}#${issue.number}`
      if (issue.state === 'closed') return ignored('The issue is closed.')
      return { ...about, kind: 'labelled', key, labels: [label.name], draft: draftOf(key, issue.title, issue.body, issue.html_url) }
    }
    const { issue, pull_request: pull = issue?.pull_request ? issue : undefined } = thread.parse(payload)
    const key = pull ? `${project}!${pull.number}` : `${project}#${numbered.parse(issue).number}`
    if (closings.includes(event)) return { ...about, kind: 'closed', key }
    const { comment } = commented.parse({ comment: payload.comment ?? payload.review })
    const instruction = instructionIn(comment.body ?? '')
    if (!pull || !instruction) return ignored('This is no /mergeproof comment on a pull request.')
    const place = comment.path && [comment.path, comment.line].filter(Boolean).join(':')
    return { ...about, kind: 'review', key, identity: `${event}:${comment.id}`, pullRequest: pull.number, instruction, place }
  },
}
