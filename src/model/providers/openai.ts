import type { Provider } from './provider.ts'

/** GPT-5.6 brought explicit breakpoints. Earlier models cache any prefix by themselves. */
const hasBreakpoints = /^gpt-(?:5\.[6-9]|[6-9])/

export const openai: Provider = {
  id: 'openai',
  keyVariables: ['OPENAI_API_KEY'],
  defaultModel: 'gpt-6.1-sol',
  load: async (name, connection) => (await import('@ai-sdk/openai')).createOpenAI(connection).responses(name),
  cacheMark: (name) => (hasBreakpoints.test(name) ? { openai: { promptCacheBreakpoint: { mode: 'explicit' } } } : undefined),
  options: (role) => ({ openai: { promptCacheKey: `mergeproof-${role}`, store: false } }),
}
