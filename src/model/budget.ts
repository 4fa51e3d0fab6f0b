import { EventEmitter, once } from 'node:events'
import { Escalation } from '../core/errors.ts'
import { defaultMaxTokens, inputMargin } from './limits.ts'
import { usageOf } from './price.ts'
import type { Prompt, Source } from './source.ts'
import type { Charge, Ledger, ModelSettings, Usage } from './types.ts'

interface Claim {
  prompt: Prompt
  source: Source
  /** The output limit to have if the caps allow, and the least that is worth a call. */
  wanted: number
  floor: number
  signal?: AbortSignal
}

export interface Reservation {
  outputTokens: number
  /** Without an outcome, the whole reservation stays spent. */
  close(outcome?: Pick<Charge, 'usage' | 'reply'>): Promise<void>
}

export const chargesFor = (ledger: Ledger, prompt: Prompt): Charge[] => ledger.charges().filter(({ id }) => id.startsWith(`${prompt.name}.`))

const dollars = (usages: Usage[]) => usages.reduce((sum, usage) => sum + (usage.costUsd ?? 0), 0)

/** Every input token is priced as a cache write, the dearest kind. */
function worstCase({ prompt, source }: Claim, output: number): Usage {
  const input = Math.ceil(prompt.tokens * inputMargin)
  return usageOf({ input, cacheWrite: input, output }, source.price)
}

/** Holds a run to its caps, by writing the most that an attempt can cost into the ledger before it is made. */
export class Budget {
  readonly #settings: ModelSettings
  readonly #ledger: Ledger
  readonly #inFlight = new Map<string, Usage>()
  readonly #events = new EventEmitter().setMaxListeners(0)

  constructor(settings: ModelSettings, ledger: Ledger) {
    this.#settings = settings
    this.#ledger = ledger
  }

  async reserve(claim: Claim): Promise<Reservation> {
    for (;;) {
      claim.signal?.throwIfAborted()
      const spent = this.#ledger.charges().flatMap(({ id, usage }) => (this.#inFlight.has(id) ? [] : [usage]))
      const shortfall = this.#shortfall(spent, worstCase(claim, claim.floor))
      if (shortfall) throw new Escalation('budget', `There is no budget left for ${claim.prompt.name}: ${shortfall}`)
      const limit = this.#affordable(claim, [...spent, ...this.#inFlight.values()])
      // Calls in flight will give most of their reservations back, so waiting beats a cramped limit.
      if (this.#inFlight.size === 0 || limit >= Math.max(claim.floor, claim.wanted / 2)) return this.#open(claim, limit)
      await once(this.#events, 'closed', { signal: claim.signal })
    }
  }

  /** Why the caps leave no room for `next`, if they do not. */
  #shortfall(spent: Usage[], next: Usage): string | undefined {
    const { maxCostUsd, maxTokens } = this.#settings
    const cost = dollars(spent)
    if (next.costUsd === null ? cost >= maxCostUsd : cost + next.costUsd > maxCostUsd) {
      const need = next.costUsd === null ? 'has an unknown price' : `needs $${next.costUsd.toFixed(4)}`
      return `$${cost.toFixed(4)} of the $${maxCostUsd} cost cap is spent, and the call ${need}. Raise --max-cost.`
    }
    const tokens = (usages: Usage[]) =>
      usages.reduce((sum, usage) => sum + (maxTokens !== undefined || usage.costUsd === null ? usage.inputTokens + usage.outputTokens : 0), 0)
    const cap = maxTokens ?? defaultMaxTokens
    if (tokens([...spent, next]) <= cap) return undefined
    return `${tokens(spent)} of the ${cap} token cap are spent, and the call needs ${tokens([next])}. Raise --max-tokens.`
  }

  /** The largest output limit that fits. Prices come in tiers, so it is found by bisection. */
  #affordable(claim: Claim, spent: Usage[]): number {
    let low = 0
    let high = claim.wanted
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if (this.#shortfall(spent, worstCase(claim, middle))) high = middle - 1
      else low = middle
    }
    return low
  }

  async #open(claim: Claim, outputTokens: number): Promise<Reservation> {
    const { prompt, source } = claim
    const id = `${prompt.name}.${chargesFor(this.#ledger, prompt).length + 1}`
    const charge: Charge = { id, role: prompt.role, model: source.model, usage: worstCase(claim, outputTokens), settled: false }
    const close: Reservation['close'] = async (outcome) => {
      try {
        if (outcome) await this.#ledger.record({ ...charge, ...outcome, settled: true })
      } finally {
        this.#inFlight.delete(id)
        this.#events.emit('closed')
      }
    }
    this.#inFlight.set(id, charge.usage)
    try {
      await this.#ledger.record(charge)
    } catch (error) {
      await close()
      throw error
    }
    return { outputTokens, close }
  }
}
