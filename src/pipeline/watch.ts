import { watch } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { keyOf, sha256 } from '../core/hash.ts'
import { openBase } from './base.ts'
import { watchSettleMs } from './limits.ts'
import { createVerifySession, type VerifyOptions, type VerifyResult } from './verify.ts'

const unwatched = /(^|\/)(\.git|node_modules|\.nuxt|\.output)(\/|$)/

/** Judges the working tree now, and again whenever it differs, until `signal` aborts. Returns the last verdict. */
export async function watchVerdicts(options: VerifyOptions, onVerdict: (result: VerifyResult) => void): Promise<VerifyResult | undefined> {
  const { repository, snapshot } = await openBase(options.repo, options.base)
  const session = createVerifySession({ resident: true })
  let touched = Promise.withResolvers<void>()
  const watcher = watch(repository.root, { recursive: true, ignore: unwatched }, () => touched.resolve())
  // A folder that goes while it is being listed is an error to the watcher, and a change to us.
  watcher.on('error', () => touched.resolve())
  options.signal?.addEventListener('abort', () => touched.resolve())
  let last: { tree: string; result: VerifyResult } | undefined
  try {
    while (!options.signal?.aborted) {
      touched = Promise.withResolvers()
      // Most events are of files that git ignores.
      const tree = keyOf((await repository.workingChanges(snapshot)).map(({ path, mode, content }) => [path, mode, content && sha256(content)]))
      if (tree !== last?.tree) {
        last = { tree, result: await session.verify(options) }
        onVerdict(last.result)
        void session.heat()
      }
      await touched.promise
      await sleep(watchSettleMs)
    }
  } catch (error) {
    if (!options.signal?.aborted) throw error
  } finally {
    watcher.close()
    await session.close()
  }
  return last?.result
}
