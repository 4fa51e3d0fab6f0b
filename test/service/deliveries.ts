import { createHmac, randomUUID } from 'node:crypto'

export interface Sent {
  source: string
  headers: Record<string, string>
  body: string
}

const secret = 'a webhook secret'
const signingKey = Buffer.alloc(32, 7)

export const secrets = {
  ...Object.fromEntries(['GITHUB', 'LINEAR', 'JIRA', 'SENTRY'].map((source) => [`MERGEPROOF_${source}_WEBHOOK_SECRET`, secret])),
  MERGEPROOF_GITLAB_WEBHOOK_SECRET: `whsec_${signingKey.toString('base64')}`,
}

/** A request as `source` would sign it. */
export function signed(source: string, payload: object | string, event = '', sentAt = Date.now()): Sent {
  const body = typeof payload === 'string' ? payload : JSON.stringify(source === 'linear' ? { ...payload, webhookTimestamp: sentAt } : payload)
  const [id, seconds, hex] = [randomUUID(), String(Math.floor(sentAt / 1000)), createHmac('sha256', secret).update(body).digest('hex')]
  const headers: Record<string, Sent['headers']> = {
    github: { 'x-hub-signature-256': `sha256=${hex}`, 'x-github-delivery': id, 'x-github-event': event },
    gitlab: { 'webhook-signature': `v1,${createHmac('sha256', signingKey).update(`${id}.${seconds}.${body}`).digest('base64')}`, 'webhook-id': id, 'webhook-timestamp': seconds },
    linear: { 'linear-signature': hex, 'linear-delivery': id },
    jira: { 'x-hub-signature': `sha256=${hex}`, 'x-atlassian-webhook-identifier': id },
    sentry: { 'sentry-hook-signature': hex, 'request-id': id, 'sentry-hook-resource': event, 'sentry-hook-timestamp': seconds },
  }
  return { source, body, headers: { 'content-type': 'application/json', ...headers[source] } }
}

/** The tiny project's model reads the number from these words. */
export const words = (number: number) => ({ title: `Export value${number}`, body: `- [ ] value${number} is ${number}` })

export const fromGitHub = (event: string, fields: object, login = 'writer'): Sent =>
  signed('github', { repository: { full_name: 'acme/shop' }, sender: { id: login === 'writer' ? 1 : 2, login }, nonce: randomUUID(), ...fields }, event)

export const fromGitLab = (fields: object, sentAt?: number): Sent =>
  signed('gitlab', { project: { path_with_namespace: 'acme/shop' }, user: { id: 1, username: 'writer' }, ...fields }, '', sentAt)

interface Variation {
  label?: string
  login?: string
  site?: string
  sentAt?: number
}

/** For each source, the delivery that asks for ticket `number`. */
export const labelled = {
  github: (number: number, { label = 'mergeproof', login, site }: Variation = {}) =>
    fromGitHub('issues', { action: 'labeled', label: { name: label }, issue: { number, ...words(number), html_url: site && `${site}/github/acme/shop/issues/${number}` } }, login),
  gitlab: (number: number, { label = 'mergeproof', sentAt }: Variation = {}) =>
    fromGitLab({
      object_kind: 'issue',
      object_attributes: { iid: number, title: words(number).title, description: words(number).body, action: 'update', state: 'opened' },
      changes: { labels: { previous: [], current: [{ title: label }] } },
    }, sentAt),
  linear: (number: number, { label = 'mergeproof', login = 'writer', sentAt }: Variation = {}) =>
    signed('linear', {
      type: 'Issue',
      action: 'update',
      actor: { id: `id-of-${login}`, email: `${login}@example.com` },
      data: { identifier: `APP-${number}`, title: words(number).title, description: words(number).body, updatedAt: '2027-01-01T00:00:00Z', labels: [{ id: 'l1', name: label }] },
      updatedFrom: { labelIds: [] },
    }, '', sentAt),
  jira: (number: number, { label = 'mergeproof', login = 'writer' }: Variation = {}) =>
    signed('jira', {
      webhookEvent: 'jira:issue_updated',
      user: { accountId: `id-of-${login}`, displayName: 'id-of-writer' },
      issue: { key: `SHOP-${number}`, fields: { summary: words(number).title, description: `h2. Acceptance criteria\n* value${number} is ${number}`, labels: [label] } },
      changelog: { items: [{ field: 'labels', fromString: '', toString: label }] },
    }),
  sentry: (number: number, { label = 'New errors', sentAt }: Variation = {}) =>
    signed('sentry', {
      action: 'triggered',
      data: {
        triggered_rule: label,
        event: {
          event_id: randomUUID(),
          issue_id: String(number),
          url: 'https://sentry.example/api/0/projects/acme/web/events/1/',
          title: 'TypeError',
          user: { email: 'visitor@example.com' },
          request: { headers: [['Cookie', 'session=visitor']] },
          exception: { values: [{ type: 'TypeError', value: `value${number} is undefined for visitor@example.com`, stacktrace: { frames: [{ filename: 'src/index.js', lineno: 1, in_app: true }] } }] },
        },
      },
    }, 'event_alert', sentAt),
}

export async function deliver(url: string, { source, headers, body }: Sent) {
  const response = await fetch(`${url}/webhooks/${source}`, { method: 'POST', headers, body })
  return { code: response.status, ...((await response.json()) as { status?: string; id?: string }) }
}
