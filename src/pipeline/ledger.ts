import type { Charge, Ledger } from '../model/types.ts'
import type { Journal } from './journal.ts'

/** The run's spending, kept in its journal, with each reply as an artifact. */
export async function openLedger(journal: Journal): Promise<Ledger> {
  const charges = new Map<string, Charge>()
  for (const [id, charge] of journal.position.charges) {
    charges.set(id, { ...charge, reply: charge.reply && (await journal.load<string>(charge.reply)) })
  }
  return {
    charges: () => [...charges.values()],
    record(charge) {
      charges.set(charge.id, charge)
      return journal.append({ type: 'charged', ...charge, reply: charge.reply === undefined ? undefined : journal.keep(charge.reply) })
    },
  }
}
