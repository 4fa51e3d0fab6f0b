import { UserError } from '../../core/errors.ts'
import { checkSettings } from '../../pipeline/run.ts'
import { runWorker } from '../../service/worker.ts'
import { defineCommand } from '../command.ts'
import { workerFlags, workerOptions } from '../service-flags.ts'
import { redisUrlIn } from '../store.ts'

export default defineCommand({
  flags: workerFlags,
  async run({ flags, signal }) {
    if (!redisUrlIn(flags)) throw new UserError('usage', 'worker needs --redis URL. Without Redis, `mergeproof serve` does the runs itself.')
    const options = workerOptions(flags)
    // A worker that can do no run must not take any.
    await checkSettings(options.settings)
    await runWorker(options, signal)
    return { exit: 0, json: { ok: true }, text: '' }
  },
})
