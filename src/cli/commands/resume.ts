import type { RunSettings } from '../../pipeline/entries.ts'
import { findRun } from '../../pipeline/history.ts'
import { withLocalStore } from '../../pipeline/journal.ts'
import { resumeRun } from '../../pipeline/run.ts'
import { defineCommand, repoFilterFlag } from '../command.ts'
import { modelSettings } from '../model-flags.ts'
import { limitSettings, prFlag, runFlags } from '../run/flags.ts'
import { runOutcome } from '../run/outcome.ts'
import { watching } from '../run/view.ts'

export default defineCommand({
  operand: '[ID]',
  flags: { ...repoFilterFlag, ...prFlag, ...runFlags },
  async run({ operand, flags, signal }) {
    const limits = limitSettings(flags)
    const amend = ({ models, sandbox, waive, allowedPackages, deadlines }: RunSettings): RunSettings => {
      // An address belongs to its model: another model's key must not be sent there.
      const kept = flags.model && flags.model !== models.model ? { ...models, baseUrl: undefined, price: undefined } : models
      return {
        models: { ...kept, ...modelSettings({ 'model': kept.model, 'base-url': kept.baseUrl, 'max-cost': kept.maxCostUsd.toFixed(6), ...flags }) },
        sandbox: flags.sandbox ?? sandbox,
        waive: [...new Set([...waive, ...limits.waive])],
        allowedPackages: [...allowedPackages, ...limits.allowedPackages],
        deadlines: { ...deadlines, ...limits.deadlines },
      }
    }
    return withLocalStore(async (store) => {
      const { id } = await findRun(store, operand, flags.repo)
      const resume = flags.pr ? (await import('../../service/propose.ts')).resumeAndPropose : resumeRun
      return runOutcome(await watching(signal, (watcher) => resume(store, id, amend, watcher)), flags.pr)
    })
  },
})
