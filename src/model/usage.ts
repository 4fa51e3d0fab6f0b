import type { Charge, Usage } from './types.ts'

/** The sum of the charges, unsettled reservations included. One unknown cost makes the total unknown. */
export function totalUsage(charges: readonly Pick<Charge, 'usage'>[]): Usage {
  const total: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0 }
  for (const { usage } of charges) {
    total.inputTokens += usage.inputTokens
    total.outputTokens += usage.outputTokens
    total.cachedTokens += usage.cachedTokens
    total.costUsd = total.costUsd === null || usage.costUsd === null ? null : total.costUsd + usage.costUsd
  }
  return total
}
