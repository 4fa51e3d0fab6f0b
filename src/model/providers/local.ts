import { UserError } from '../../core/errors.ts'
import type { Provider } from './provider.ts'

export const local: Provider = {
  id: 'local',
  keyVariables: ['MERGEPROOF_API_KEY'],
  async load(name, { baseURL, ...connection }) {
    if (!baseURL) throw new UserError('bad-model', `local/${name} needs its server's address, such as --base-url http://127.0.0.1:8080/v1`)
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    return createOpenAICompatible({ ...connection, baseURL, name: 'local', supportsStructuredOutputs: true })(name)
  },
}
