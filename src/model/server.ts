import type { LanguageModelV4FinishReason, LanguageModelV4Prompt, SharedV4ProviderOptions } from '@ai-sdk/provider'
import { Agent, EnvHttpProxyAgent, fetch as undiciFetch } from 'undici'
import { failureOf } from './failure.ts'
import { attemptMs, localOutputTokens, outputTokens } from './limits.ts'
import { givenPrice, listedPrice } from './price.ts'
import type { Provider } from './providers/provider.ts'
import { type Answer, Failure, type Prompt, type Source } from './source.ts'
import type { ModelSettings } from './types.ts'

interface Server {
  provider: Provider
  name: string
  apiKey?: string
  baseURL?: string
  price: ModelSettings['price']
}

/** Marks go after the system text, the first part and the last but one: the last part is what changes between calls. */
function messagesOf({ system, parts }: Prompt, mark?: SharedV4ProviderOptions): LanguageModelV4Prompt {
  const blocks = mark ? parts.map((part) => `${part}\n\n`) : [parts.join('\n\n')]
  const content = blocks.map((text, index) => ({
    type: 'text' as const,
    text,
    providerOptions: index === 0 || index === blocks.length - 2 ? mark : undefined,
  }))
  return [
    { role: 'system', content: system, providerOptions: mark },
    { role: 'user', content },
  ]
}

function endOf({ unified, raw }: LanguageModelV4FinishReason): Answer['end'] {
  if (unified === 'length') return 'cut-off'
  if (unified === 'content-filter') return 'declined'
  // Compatible servers have their own words for a normal end. A reply that missed its schema is still whole.
  if (/^(?:eos|eos_token|end_turn|stop_sequence|schema_enforcement_failed)$/.test(raw ?? '')) return 'whole'
  return unified === 'stop' || unified === 'tool-calls' || (unified === 'other' && !raw) ? 'whole' : 'broken'
}

/** Node's own fetch gives up after five silent minutes, which a reasoning model can take. */
function patientFetch(direct: boolean): typeof fetch {
  const dispatcher = new (direct ? Agent : EnvHttpProxyAgent)({ headersTimeout: 0, bodyTimeout: 0 })
  const send: typeof undiciFetch = (url, init) => undiciFetch(url, { ...init, dispatcher })
  return send as unknown as typeof fetch
}

/** A model behind an HTTP API. */
export async function serverSource({ provider, name, apiKey, baseURL, price }: Server): Promise<Source> {
  const model = `${provider.id}/${name}`
  const hosted = provider.defaultModel !== undefined
  const client = await provider.load(name, { apiKey, baseURL, fetch: patientFetch(baseURL !== undefined) })
  return {
    model,
    price: hosted ? await listedPrice(provider.id, name, price) : givenPrice(price),
    outputTokens: hosted ? outputTokens : localOutputTokens,
    freeSchema: !hosted,
    async send(prompt, { outputTokens: maxOutputTokens, signal }) {
      const timeout = AbortSignal.timeout(attemptMs)
      try {
        const { content, structuredOutputText, finishReason, usage } = await client.doGenerate({
          prompt: messagesOf(prompt, provider.cacheMark?.(name)),
          maxOutputTokens,
          responseFormat: prompt.schema && { type: 'json', name: prompt.role, schema: prompt.schema },
          providerOptions: provider.options?.(prompt.role),
          abortSignal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
        })
        const { total: input, cacheRead, cacheWrite } = usage.inputTokens
        return {
          text: structuredOutputText ?? content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
          end: endOf(finishReason),
          tokens: { input, cacheRead, cacheWrite, output: usage.outputTokens.total },
        }
      } catch (error) {
        if (timeout.aborted) throw new Failure(`${model} did not answer within ${attemptMs / 60_000} minutes.`, { refused: false, retry: false })
        throw failureOf(error, model, provider.keyVariables[0])
      }
    },
  }
}
