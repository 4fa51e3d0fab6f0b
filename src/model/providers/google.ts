import type { Provider } from './provider.ts'

export const google: Provider = {
  id: 'google',
  keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  defaultModel: 'gemini-3.8-flash',
  load: async (name, connection) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(name),
}
