import { Escalation, messageOf, UserError } from '../core/errors.ts'
import { redact } from '../core/redact.ts'
import { JournalConflict } from '../store/types.ts'
import type { Handler, Inputs, RunContext } from './context.ts'
import { diffsOf } from './diffs.ts'
import type { Happening } from './entries.ts'
import { contract } from './states/contract.ts'
import { ingest } from './states/ingest.ts'
import { map } from './states/map.ts'
import { packageChange } from './states/package.ts'
import { repair } from './states/repair.ts'
import { synthesize } from './states/synthesize.ts'
import { verify } from './states/verify.ts'
import { follow, type State, transitions } from './transitions.ts'

const handlers: { [In in State]: Handler<In> } = { ingest, map, contract, synthesize, verify, repair, package: packageChange }

function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

async function step<In extends State>(context: RunContext, state: In): Promise<Happening> {
  const { journal, signal } = context
  const { needs } = transitions[state]
  const inputs = await journal.artifacts()
  const missing = needs.find((name) => !inputs[name])
  if (missing) throw new Error(`${state} needs the ${missing} artifact.`)
  await journal.append({ type: 'intent', state, needs: Object.fromEntries(needs.map((name) => [name, journal.position.hashes[name]])) })
  signal.throwIfAborted()
  const work = handlers[state](context, inputs as Inputs<In>)
  // Packaging is never abandoned half-way: a run that made a branch must say so.
  const { event, outputs = {}, facts = {} } = await (state === 'package' ? work : untilAborted(work, signal))
  const kept = journal.keepOutputs({ ...outputs, ...diffsOf(context.snapshot, inputs, outputs) })
  return { type: 'transition', state, event, to: follow(state, event)!, outputs: kept, calls: { ...context.calls }, facts }
}

function halt(state: State, cause: unknown): Happening {
  const message = redact(messageOf(cause))
  if (cause instanceof UserError && cause.code === 'interrupted') return { type: 'halted', state, to: 'cancelled', facts: { message } }
  const reason = cause instanceof Escalation ? cause.reason : cause instanceof UserError ? 'set-up' : 'internal'
  return { type: 'halted', state, to: 'escalated', facts: { reason, message } }
}

/** Follows the transition table until the run ends. `stop` aborts `context.signal`. */
export async function drive(context: RunContext, stop: (reason: unknown) => void): Promise<void> {
  const { journal, signal } = context
  while (!journal.position.ending) {
    const { state, settings } = journal.position
    const seconds = settings.deadlines[state] ?? transitions[state].deadlineSeconds * (context.sandbox.slowdown ?? 1)
    const late = new Escalation('deadline', `The ${state} state took more than its ${seconds} s. Allow more with --deadline ${state}=SECONDS.`)
    const timer = setTimeout(() => stop(late), seconds * 1000)
    try {
      await journal.append(await step(context, state))
    } catch (error) {
      if (error instanceof JournalConflict) throw error
      stop(error)
      await journal.append(halt(state, signal.reason))
    } finally {
      clearTimeout(timer)
    }
  }
}
