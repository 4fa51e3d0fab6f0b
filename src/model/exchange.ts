import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { keyOf } from '../core/hash.ts'
import { makeFolder, readIfPresent, writeWhole } from './files.ts'
import { exchangePollMs, exchangeQuietMs, outputTokens } from './limits.ts'
import { givenPrice } from './price.ts'
import type { Notify, Prompt, Source } from './source.ts'
import type { ModelSettings } from './types.ts'

function pageOf({ system, parts, schema }: Prompt): string {
  const format = schema ? [`The reply is JSON that fits this JSON Schema:\n\n${JSON.stringify(schema)}`] : []
  return `${[system, ...parts, ...format].join('\n\n')}\n`
}

async function awaitReply(path: string, signal?: AbortSignal): Promise<string> {
  let seen: string | undefined
  let quietMs = 0
  for (;;) {
    const text = await readIfPresent(path)
    quietMs = text === seen ? quietMs + exchangePollMs : 0
    if (text?.trim() && quietMs >= exchangeQuietMs) return text
    seen = text
    await sleep(exchangePollMs, undefined, { signal })
  }
}

/** Prompts and replies as files, for a person or another program to answer. */
export async function exchangeSource(dir: string, { price }: ModelSettings, notify: Notify): Promise<Source> {
  await makeFolder(dir)
  return {
    model: `exchange:${dir}`,
    price: givenPrice(price),
    outputTokens,
    offline: true,
    async send(prompt, { signal }) {
      const promptPath = join(dir, `${prompt.name}.prompt.md`)
      const replyPath = join(dir, `${prompt.name}.reply.md`)
      const page = pageOf(prompt)
      const [oldPage = page, oldReply] = await Promise.all([readIfPresent(promptPath), readIfPresent(replyPath)])
      // The old reply goes first: a crash in between must not leave it beside the new prompt.
      if (oldPage !== page && oldReply !== undefined) {
        const aside = join(dir, `${prompt.name}.stale-${keyOf(oldReply).slice(0, 8)}.md`)
        await rename(replyPath, aside)
        notify(`${replyPath} answered another prompt, and is now ${aside}.`)
      }
      await writeWhole(promptPath, page)
      notify(`Answer ${promptPath} by saving the whole reply as ${replyPath}.`)
      return { text: await awaitReply(replyPath, signal), end: 'whole', tokens: {} }
    },
  }
}
