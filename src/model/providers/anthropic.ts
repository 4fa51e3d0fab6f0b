import type { Provider } from './provider.ts'

export const anthropic: Provider = {
  id: 'anthropic',
  keyVariables: ['ANTHROPIC_API_KEY'],
  defaultModel: 'claude-sonnet-5-5',
  load: async (name, connection) => (await import('@ai-sdk/anthropic')).createAnthropic(connection)(name),
  cacheMark: () => ({ anthropic: { cacheControl: { type: 'ephemeral' } } }),
}
