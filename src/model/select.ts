import { UserError } from '../core/errors.ts'
import { anthropic } from './providers/anthropic.ts'
import { google } from './providers/google.ts'
import { local } from './providers/local.ts'
import { openai } from './providers/openai.ts'
import type { Provider } from './providers/provider.ts'
import type { Notify, Source } from './source.ts'
import type { ModelSettings } from './types.ts'

const providers = [anthropic, openai, google, local]

type ModelName = { provider: Provider; name: string } | { kind: 'exchange' | 'replay'; dir: string }

const keyFor = (provider: Provider) => provider.keyVariables.map((name) => process.env[name]?.trim()).find(Boolean)

export function parseModel(model: string): ModelName {
  const [, kind, dir] = /^(exchange|replay):(.+)$/s.exec(model) ?? []
  if (dir && (kind === 'exchange' || kind === 'replay')) return { kind, dir }
  const [, id, name] = /^(\w+)\/(.+)$/.exec(model) ?? []
  const provider = providers.find((each) => each.id === id)
  if (provider && name) return { provider, name }
  throw new UserError('bad-model', `"${model}" names no model. Use ${providers.map((each) => `${each.id}/NAME`).join(', ')}, exchange:DIR or replay:DIR.`)
}

/** The default model of the first provider whose key is set. */
export function defaultModel(): string {
  const hosted = providers.filter((each) => each.defaultModel)
  const provider = hosted.find(keyFor)
  if (provider) return `${provider.id}/${provider.defaultModel}`
  const ways = [
    `set one of ${hosted.map((each) => each.keyVariables[0]).join(', ')}`,
    'use an OpenAI-compatible server: --model local/NAME --base-url http://127.0.0.1:8080/v1',
    'answer the prompts through files: --model exchange:DIR',
  ]
  throw new UserError('no-model', `No model is set up. Do one of these:\n${ways.map((way) => `  - ${way}`).join('\n')}`)
}

export async function openSource(model: string, settings: ModelSettings, notify: Notify): Promise<Source> {
  const named = parseModel(model)
  if ('dir' in named) {
    const open = named.kind === 'replay' ? (await import('./replay.ts')).replaySource : (await import('./exchange.ts')).exchangeSource
    return open(named.dir, settings, notify)
  }
  const { provider, name } = named
  const apiKey = keyFor(provider)
  if (!apiKey && provider.defaultModel) throw new UserError('no-model', `${model} needs a key. Set ${provider.keyVariables.join(' or ')}.`)
  // Beside a local model, the address is that model's: a vendor's key must not go there.
  const besideLocal = provider !== local && [settings.model, ...Object.values(settings.roleModels ?? {})].some((each) => each.startsWith(`${local.id}/`))
  const { serverSource } = await import('./server.ts')
  return serverSource({ provider, name, apiKey, baseURL: besideLocal ? undefined : settings.baseUrl, price: settings.price })
}
