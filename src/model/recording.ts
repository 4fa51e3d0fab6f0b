import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { z } from 'zod'
import { Escalation, messageOf } from '../core/errors.ts'
import { redact } from '../core/redact.ts'
import { readIfPresent, writeWhole } from './files.ts'
import type { Prompt } from './source.ts'
import type { Usage } from './types.ts'

const count = z.int().nonnegative()
const headerSchema = z.object({
  version: z.literal(1),
  model: z.string(),
  promptHash: z.string(),
  usage: z.object({ inputTokens: count, outputTokens: count, cachedTokens: count }),
})

const frontMatter = /^---\r?\n([^]*?)\n---\r?\n/

const pathOf = (dir: string, prompt: Prompt) => join(dir, `${prompt.name}.md`)

export async function writeRecording(dir: string, prompt: Prompt, { model, usage, reply }: { model: string; usage: Usage; reply: string }): Promise<void> {
  // Recordings get committed, so the folder in `exchange:DIR` is left out.
  const header = { version: 1, model: model.replace(/^(exchange|replay):.*/s, '$1'), promptHash: prompt.hash, usage }
  await writeWhole(pathOf(dir, prompt), `---\n${stringify(header)}---\n${redact(reply)}`)
}

export async function readRecording(dir: string, prompt: Prompt): Promise<z.infer<typeof headerSchema> & { reply: string }> {
  const path = pathOf(dir, prompt)
  const text = await readIfPresent(path)
  if (text === undefined) throw new Escalation('model', `There is no recording ${path}: the recorded run did not make this call. Record it again with --record.`)
  const [head = '', yaml = ''] = frontMatter.exec(text) ?? []
  try {
    return { ...headerSchema.parse(parse(`${yaml}\n`)), reply: text.slice(head.length) }
  } catch (error) {
    throw new Escalation('model', `${path} is not a version 1 recording: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`)
  }
}
