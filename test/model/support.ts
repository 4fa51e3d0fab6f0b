import { createModels } from '../../src/model/models.ts'

export function memoryLedger() {
  const latest = new Map()
  return { charges: () => [...latest.values()], record: async (charge) => void latest.set(charge.id, charge) }
}

export async function open(settings, ledger = memoryLedger()) {
  const notices = []
  const models = await createModels({ settings: { model: 'local/m', maxCostUsd: 0.5, ...settings }, ledger, onNotice: (text) => notices.push(text) })
  const ask = (request = {}) => models.ask({ role: 'planner', call: 1, system: 'Rules', parts: ['Context', 'Ticket', 'Task'], ...request })
  return { ask, ledger, notices }
}

export const githubToken = `ghp_${'aB3'.repeat(12)}`
