import { statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { unescape } from 'node:querystring'
import { UserError } from '../core/errors.ts'
import { readInput } from '../core/input.ts'
import type { Ticket } from '../core/ticket.ts'
import { asData, parseData } from './data.ts'
import { tokenSlicer } from './design-tokens.ts'
import type { AttachmentRef } from './draft.ts'
import { withoutInvisible } from './hidden.ts'
import { maxAttachmentBytes, maxAttachments } from './limits.ts'
import { parseMarkdown } from './markdown.ts'
import { openApiSlicer } from './openapi.ts'
import { type Slicer, slice } from './relevance.ts'

type Attachment = Ticket['attachments'][number]

const kinds: { kind: Attachment['kind']; slicer(document: Record<string, unknown>): Slicer | undefined }[] = [
  { kind: 'openapi', slicer: openApiSlicer },
  { kind: 'design-tokens', slicer: tokenSlicer },
]

const dataFile = /\.(json|ya?ml|tokens)(#|$)/i
const remote = /^([a-z][a-z\d+.-]+:|\/\/)/i
const attachmentName = /openapi|swagger|tokens/i

function linksIn(body: string): AttachmentRef[] {
  const targets = parseMarkdown(body).links.map((link) => unescape(link))
  return targets.filter((target) => dataFile.test(target) && !remote.test(target)).map((target) => ({ target, declared: false }))
}

async function readAttachment({ target, declared }: AttachmentRef, text: string, folder: string): Promise<Attachment | undefined> {
  const [path = '', fragment = ''] = target.split('#')
  const name = basename(path)
  // A link may be to any file, such as the package.json that the ticket is about. Only its name says that it was meant as one of these.
  function reject(fault: string): undefined {
    if (declared || attachmentName.test(name)) throw new UserError('bad-attachment', `The attachment ${path} ${fault}.`)
  }

  if (remote.test(path)) return reject('is a URL. Save the document beside the ticket, and attach that file')
  if (!dataFile.test(path)) return reject('is not a JSON or YAML file. Only OpenAPI documents and design tokens can be attached')
  const file = [resolve(folder, path), resolve(path)].find((place) => statSync(place, { throwIfNoEntry: false })?.isFile())
  if (!file) return reject('is neither beside the ticket nor in the current folder')
  const { value, fault } = parseData(await readInput(file, maxAttachmentBytes), /\.ya?ml$/i.test(path) ? 'yaml' : 'json')
  if (fault) return reject(fault)
  for (const { kind, slicer } of kinds) {
    const found = slicer(asData(value))
    if (found) return { kind, name, text: withoutInvisible(slice(found, name, text, fragment)) }
  }
  return reject('is neither an OpenAPI document with operations nor design tokens. Nothing else can be attached')
}

/** The documents that a ticket declares or links to, each cut down to what the ticket is about. */
export async function readAttachments(ticket: Omit<Ticket, 'attachments'>, declared: AttachmentRef[], folder: string): Promise<Attachment[]> {
  const refs = Map.groupBy([...declared, ...linksIn(ticket.body)], ({ target }) => target.replace(/^\.\//, ''))
  const text = [ticket.title, ticket.body, ...ticket.criteria].join('\n')
  const attachments: Attachment[] = []
  for (const [ref] of refs.values()) {
    const attachment = await readAttachment(ref!, text, folder)
    if (attachment) attachments.push(attachment)
    if (attachments.length > maxAttachments) throw new UserError('too-large', `A ticket can have ${maxAttachments} attachments at most.`)
  }
  return attachments
}
