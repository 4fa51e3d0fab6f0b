import type { Pricer, Tokens } from './source.ts'
import type { ModelSettings, Usage } from './types.ts'

/** The user's own price. Cached tokens count in full, as it names no discount. */
export function givenPrice(price: ModelSettings['price']): Pricer {
  return ({ input, output }) => (price ? (input * price.input + output * price.output) / 1e6 : null)
}

/** The bundled list's price, or else the user's. */
export async function listedPrice(providerId: string, name: string, price: ModelSettings['price']): Promise<Pricer> {
  const { calcPrice } = await import('@pydantic/genai-prices')
  return (tokens) => {
    const usage = { input_tokens: tokens.input, output_tokens: tokens.output, cache_read_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite }
    return calcPrice(usage, name, { providerId })?.total_price ?? givenPrice(price)(tokens)
  }
}

export function usageOf(tokens: Tokens, price: Pricer): Usage {
  return { inputTokens: tokens.input, outputTokens: tokens.output, cachedTokens: tokens.cacheRead ?? 0, costUsd: price(tokens) }
}
