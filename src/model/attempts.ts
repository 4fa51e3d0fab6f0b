import { setTimeout as sleep } from 'node:timers/promises'
import { Escalation } from '../core/errors.ts'
import { countTokens } from '../core/tokens.ts'
import type { Budget, Reservation } from './budget.ts'
import { firstRetryMs, maxRetries, maxWaitMs, minOutputTokens } from './limits.ts'
import { usageOf } from './price.ts'
import { type Answer, Failure, type Notify, type Prompt, type Source } from './source.ts'
import type { Usage } from './types.ts'

interface Call {
  prompt: Prompt
  source: Source
  budget: Budget
  notify: Notify
  signal?: AbortSignal
}

/** One attempt, with its reservation closed whatever happens. */
async function attempt({ prompt, source, signal }: Call, reservation: Reservation): Promise<(Answer & { usage: Usage }) | Failure> {
  let outcome: Parameters<Reservation['close']>[0]
  try {
    const answer = await source.send(prompt, { outputTokens: reservation.outputTokens, signal })
    // Servers that do not count report nothing, or zeros.
    const tokens = { ...answer.tokens, input: answer.tokens.input || prompt.tokens, output: answer.tokens.output || countTokens(answer.text) }
    outcome = { usage: usageOf(tokens, source.price), ...(answer.end === 'whole' && { reply: answer.text }) }
    if (answer.end === 'broken') return new Failure(`${source.model} broke off its reply.`, { refused: false, retry: true })
    return { ...answer, usage: outcome.usage }
  } catch (error) {
    if (source.offline || (error instanceof Failure && error.facts.refused)) outcome = { usage: usageOf({ input: 0, output: 0 }, source.price) }
    signal?.throwIfAborted()
    if (error instanceof Failure) return error
    throw error
  } finally {
    await reservation.close(outcome)
  }
}

/** Tries until there is a whole reply, within the limits on retries and waiting. */
export async function obtainReply(call: Call): Promise<{ reply: string; usage: Usage }> {
  const { prompt, source, budget, notify, signal } = call
  let limits = { wanted: source.outputTokens, floor: minOutputTokens }
  let raised = false
  let retries = 0
  let waitedMs = 0
  for (;;) {
    const reservation = await budget.reserve({ prompt, source, signal, ...limits })
    const result = await attempt(call, reservation)
    if (result instanceof Failure) {
      if (!result.facts.retry) throw result
      if (retries === maxRetries) throw new Escalation('model', `Gave up after ${retries + 1} attempts. ${result.message}`)
      const waitMs = result.facts.waitMs ?? firstRetryMs * 2 ** retries
      waitedMs += waitMs
      if (waitedMs > maxWaitMs) throw new Escalation('model', `Gave up rather than wait ${waitMs / 1000} s more. ${result.message}`)
      notify(`${prompt.name}: retry ${++retries} of ${maxRetries} in ${waitMs / 1000} s. ${result.message}`)
      await sleep(waitMs, undefined, { signal })
      continue
    }
    if (result.end === 'whole') return { reply: result.text, usage: result.usage }
    if (result.end === 'declined') throw new Escalation('model', `${source.model} declined to answer ${prompt.name}.`)
    const cutOff = `The reply to ${prompt.name} was cut off, with a limit of ${reservation.outputTokens} tokens`
    if (raised) throw new Escalation('model', `${cutOff}, for the second time. Split the ticket, or use a model with a larger context.`)
    notify(`${cutOff}. Asking once more with a higher limit.`)
    limits = { wanted: source.outputTokens * 2, floor: reservation.outputTokens + minOutputTokens }
    raised = true
  }
}
