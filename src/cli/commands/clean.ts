import { UserError } from '../../core/errors.ts'
import { formatCount, plural } from '../../core/format.ts'
import { cacheDir } from '../../core/home.ts'
import { clean } from '../../pipeline/clean.ts'
import { defineCommand } from '../command.ts'

export default defineCommand({
  flags: { 'unused-for': { type: 'string', value: 'DAYS', help: 'Keep what was used in this many days' } },
  async run({ flags, signal }) {
    const days = flags['unused-for'] ?? '0'
    if (!/^\d+(\.\d+)?$/.test(days)) throw new UserError('usage', `--unused-for takes a number of days, such as 14, not "${days}".`)
    const cleaned = await clean({ unusedDays: Number(days), signal })
    const freed = `Removed ${plural(cleaned.removed, 'item')} from ${cacheDir()}, and freed ${formatCount(Math.round(cleaned.freedBytes / 1e6))} MB.`
    const kept = cleaned.inUse > 0 ? `\nKept ${plural(cleaned.inUse, 'item')} that a running Mergeproof uses.` : ''
    const stopped = cleaned.stopped > 0 ? `Stopped the workers of ${plural(cleaned.stopped, 'checkout')}.\n` : ''
    return { exit: 0, json: { ok: true, ...cleaned }, text: stopped + freed + kept }
  },
})
