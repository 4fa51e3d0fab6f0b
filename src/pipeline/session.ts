import type { Ask } from '../agents/types.ts'
import { Escalation, UserError } from '../core/errors.ts'
import { redact } from '../core/redact.ts'
import type { GateResult } from '../core/verdict.ts'
import { createVerifier } from '../gates/verifier.ts'
import { createModels } from '../model/models.ts'
import type { Sandbox } from '../sandbox/types.ts'
import type { Lease } from '../store/types.ts'
import type { Base } from './base.ts'
import type { RunContext } from './context.ts'
import { drive } from './engine.ts'
import { handOver } from './hand-over.ts'
import type { Journal, RunStore } from './journal.ts'
import { openLedger } from './ledger.ts'
import { heartbeatMs } from './limits.ts'
import { type RunSummary, summarise } from './summary.ts'

export interface Watcher {
  signal?: AbortSignal
  onEntry?: Journal['onEntry']
  onNotice?(text: string): void
}

export const cancellation = (): UserError => new UserError('interrupted', 'The run was cancelled.')

function requireRunnable(gates: GateResult[]): GateResult[] {
  const broken = gates.filter(({ status }) => status === 'unverified').map(({ name, summary }) => `The ${name} gate cannot run on the base: ${summary}`)
  if (broken.length > 0) throw new Escalation('set-up', broken.join('\n'))
  return gates
}

/** One process's turn at a run, from where its journal stands to its end. The caller holds the leases. */
export async function workOn(
  { store, journal, base, sandbox, leases }: { store: RunStore; journal: Journal; base: Base; sandbox: Sandbox; leases: Lease[] },
  { signal: outside, onNotice = () => {} }: Watcher,
): Promise<RunSummary> {
  const { id, settings } = journal.position
  const controller = new AbortController()
  const { signal } = controller
  const stop = (reason: unknown) => controller.abort(reason)
  if (outside?.aborted) stop(cancellation())
  outside?.addEventListener('abort', () => stop(cancellation()), { signal })

  const notify = (text: string) => onNotice(redact(text))
  const models = await createModels({ settings: settings.models, ledger: await openLedger(journal), onNotice: notify })
  const calls = { ...journal.position.calls }
  const asking = new Set<Promise<string>>()
  const ask: Ask = async ({ role, system, parts: allParts, schema, spelledOut }) => {
    signal.throwIfAborted()
    const call = (calls[role] = (calls[role] ?? 0) + 1)
    const parts = allParts.filter(Boolean)
    await journal.append({ type: 'asked', role, call, prompt: journal.keep(redact([system, ...parts].join('\n\n'))) })
    const reply = models.ask({ role, call, system, parts, schema, spelledOut, signal })
    asking.add(reply)
    return reply
  }

  const verifier = createVerifier({ ...base, sandbox, waive: settings.waive, resident: true, signal, onProgress: notify })
  let warming: Promise<GateResult[]> | undefined
  const warmed = () => {
    if (!warming) (warming = verifier.warm().then(requireRunnable)).catch(stop)
    return warming
  }
  const heartbeat = setInterval(async () => {
    try {
      if (await store.isCancelled(id)) stop(cancellation())
      for (const lease of leases) if (!(await lease.renew())) stop(new Escalation('internal', 'Another process has taken over this run.'))
    } catch (error) {
      stop(error)
    }
  }, heartbeatMs)

  try {
    const context: RunContext = { ...base, journal, sandbox, verifier, warmed, ask, calls, signal, notify }
    await drive(context, stop)
  } finally {
    clearInterval(heartbeat)
    stop(cancellation())
    // Calls that were cut short still have charges to record.
    await Promise.allSettled([...asking, verifier.close()])
  }
  if (journal.position.ending !== 'shipped') await handOver(journal, base.snapshot)
  return summarise(journal.position)
}
