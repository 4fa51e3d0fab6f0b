import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider'
import type { Role } from '../types.ts'

export interface Provider {
  /** The prefix in `--model`, and the provider's id in the price list. */
  id: string
  /** The variables that may hold its key. */
  keyVariables: [string, ...string[]]
  /** Present for a hosted provider, which needs a key and has listed prices. */
  defaultModel?: string
  load(name: string, connection: { apiKey?: string; baseURL?: string; fetch: typeof fetch }): Promise<LanguageModelV4>
  /** Marks the end of a prefix to cache. Without it, the prompt goes as one block. */
  cacheMark?(name: string): SharedV4ProviderOptions | undefined
  options?(role: Role): SharedV4ProviderOptions
}
