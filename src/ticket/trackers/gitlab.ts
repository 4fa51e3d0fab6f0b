import { createHmac } from 'node:crypto'
import { z } from 'zod'
import { isSameSecret } from '../../core/hash.ts'
import { gitlab as forge } from '../../forge/gitlab.ts'
import { draftOf, idSchema, ignored } from './events.ts'
import { forgeTracker, instructionIn } from './forges.ts'
import { badSignature, checkAge, unsigned } from './signature.ts'
import type { Tracker } from './types.ts'

const signingPrefix = 'whsec_'
const toleranceSeconds = 300

const labels = z.array(z.object({ title: z.string() })).default([]).transform((list) => list.map(({ title }) => title))
const envelope = z.object({ project: z.object({ path_with_namespace: z.string() }), user: z.object({ id: idSchema, username: z.string() }) })
const changed = z.object({
  object_attributes: z.object({
    iid: z.int(),
    title: z.string(),
    description: z.string().nullish(),
    url: z.string().optional(),
    action: z.string().optional(),
    state: z.string().optional(),
    confidential: z.boolean().nullish(),
  }),
  labels,
  changes: z.object({ labels: z.object({ previous: labels, current: labels }).optional() }).default({}),
})
const noted = z.object({
  object_attributes: z.object({
    id: idSchema,
    note: z.string(),
    action: z.string().default('create'),
    position: z.object({ new_path: z.string().nullish(), new_line: z.int().nullish() }).nullish(),
  }),
  merge_request: z.object({ iid: z.int() }).nullish(),
})

export const gitlab: Tracker = {
  ...forgeTracker(forge, /^([\w.-]+(?:\/[\w.-]+)+?)\/-\/(?:issues|work_items)\/(\d+)\/?$/),
  deliveryHeaders: ['webhook-id', 'idempotency-key'],
  /** A signing token follows Standard Webhooks. GitLab's older secret token is sent as it is, and signs nothing. */
  verify({ headers, body }, secret) {
    const isSigning = secret.startsWith(signingPrefix)
    const header = isSigning ? 'webhook-signature' : 'X-Gitlab-Token'
    const given = headers[header.toLowerCase()]
    if (!given) return unsigned(header)
    if (!isSigning) return isSameSecret(given, secret) ? undefined : badSignature
    const { 'webhook-id': id, 'webhook-timestamp': seconds } = headers
    const expected = createHmac('sha256', Buffer.from(secret.slice(signingPrefix.length), 'base64')).update(`${id}.${seconds}.`).update(body).digest('base64')
    return given.split(' ').some((signature) => isSameSecret(signature, `v1,${expected}`)) ? checkAge(Number(seconds) * 1000, toleranceSeconds) : badSignature
  },
  read(payload) {
    const kind = String(payload.object_kind)
    if (!['issue', 'merge_request', 'note'].includes(kind)) return ignored('This kind of event starts nothing.')
    const { project: { path_with_namespace: project }, user } = envelope.parse(payload)
    const about = { project, actor: { id: user.id, login: user.username } }
    if (kind === 'note') {
      const { object_attributes: { id, note, action, position }, merge_request: request } = noted.parse(payload)
      const instruction = instructionIn(note)
      if (!request || !instruction || action !== 'create') return ignored('This is no new /mergeproof comment on a merge request.')
      const place = [position?.new_path, position?.new_line].filter(Boolean).join(':')
      return { ...about, kind: 'review', key: `${project}!${request.iid}`, identity: id, pullRequest: request.iid, instruction, place }
    }
    const { object_attributes: item, labels: present, changes } = changed.parse(payload)
    const key = `${project}${kind === 'issue' ? '#' : '!'}${item.iid}`
    if (item.action === 'close' || item.action === 'merge') return { ...about, kind: 'closed', key }
    if (kind !== 'issue' || item.state === 'closed') return ignored('This is no open issue.')
    if (item.confidential) return ignored('The issue is confidential, and a merge request would quote it.')
    const { previous = [], current = item.action === 'open' ? present : [] } = changes.labels ?? {}
    return { ...about, kind: 'labelled', key, labels: current.filter((label) => !previous.includes(label)), draft: draftOf(key, item.title, item.description, item.url) }
  },
}
