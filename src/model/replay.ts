import { statSync } from 'node:fs'
import { UserError } from '../core/errors.ts'
import { outputTokens } from './limits.ts'
import { givenPrice } from './price.ts'
import { readRecording } from './recording.ts'
import type { Notify, Source } from './source.ts'
import type { ModelSettings } from './types.ts'

export function replaySource(dir: string, { price }: ModelSettings, notify: Notify): Source {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError('bad-model', `There is no folder of recordings at ${dir}. Make one with --record DIR.`)
  }
  return {
    model: `replay:${dir}`,
    price: givenPrice(price ?? { input: 0, output: 0 }),
    outputTokens,
    offline: true,
    async send(prompt) {
      const { promptHash, usage, reply } = await readRecording(dir, prompt)
      if (promptHash !== prompt.hash) notify(`${prompt.name}: the prompt has changed since this reply was recorded.`)
      return { text: reply, end: 'whole', tokens: { input: usage.inputTokens, output: usage.outputTokens, cacheRead: usage.cachedTokens } }
    },
  }
}
