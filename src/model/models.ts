import { redact } from '../core/redact.ts'
import { obtainReply } from './attempts.ts'
import { Budget, chargesFor } from './budget.ts'
import { makeFolder } from './files.ts'
import { defaultMaxTokens } from './limits.ts'
import { writeRecording } from './recording.ts'
import { openSource } from './select.ts'
import { type Notify, promptOf, type Source } from './source.ts'
import { type Ledger, type Models, type ModelSettings, roles } from './types.ts'

/** Throws a `UserError` now, before anything is spent, if some role's model cannot be used. */
export async function createModels({ settings, ledger, onNotice }: { settings: ModelSettings; ledger: Ledger; onNotice?: Notify }): Promise<Models> {
  const notify: Notify = (text) => onNotice?.(redact(text))
  const budget = new Budget(settings, ledger)
  const sources = new Map<string, Promise<Source>>()

  async function open(model: string): Promise<Source> {
    const source = await openSource(model, settings, notify)
    if (!source.offline && source.price({ input: 1, output: 1 }) === null) {
      notify(`The price of ${model} is unknown, so it is capped at ${settings.maxTokens ?? defaultMaxTokens} tokens, not by cost. Give one with --price.`)
    }
    return source
  }

  function sourceFor(role: (typeof roles)[number]): Promise<Source> {
    const model = settings.roleModels?.[role] ?? settings.model
    const source = sources.get(model) ?? open(model)
    sources.set(model, source)
    return source
  }

  for (const role of roles) await sourceFor(role)
  if (settings.recordDir) await makeFolder(settings.recordDir)

  return {
    async ask(request) {
      const source = await sourceFor(request.role)
      const prompt = promptOf(request, source)
      const held = chargesFor(ledger, prompt).find((charge) => charge.reply !== undefined)
      const { reply = '', usage } = held ?? (await obtainReply({ prompt, source, budget, notify, signal: request.signal }))
      if (settings.recordDir) await writeRecording(settings.recordDir, prompt, { model: held?.model ?? source.model, usage, reply })
      return reply
    },
  }
}
