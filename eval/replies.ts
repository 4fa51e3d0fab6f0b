import { statSync } from 'node:fs'
import { basename } from 'node:path'

/** Prompts that are written together come within this time of each other. */
const quietMs = 3000
/** The test author's prompt follows the implementers', once the test runner has been read. */
const testerMs = 120_000
const pollMs = 500

export const isAnswered = (replyFile: string): boolean => Boolean(statSync(replyFile, { throwIfNoEntry: false })?.size)

/** Follows what `exchange:` announces, and calls `park` once the work can only wait for replies. `alone` says that one call is all. */
export function watchExchange(park: () => void, { alone = false } = {}) {
  const asked: string[] = []
  let askedAt = 0
  let awaited: string[] | undefined
  const timer = setInterval(() => {
    const has = (role: RegExp) => asked.some((file) => role.test(basename(file)))
    const open = asked.filter((file) => !isAnswered(file))
    const patience = alone ? 0 : has(/^(backend|frontend)-1\./) && !has(/^tester-/) ? testerMs : quietMs
    if (awaited || open.length === 0 || Date.now() - askedAt < patience) return
    awaited = open
    park()
  }, pollMs)
  return {
    notice(text: string) {
      const file = /by saving the whole reply as (.+)\.$/.exec(text)?.[1]
      if (!file) return
      asked.push(file)
      askedAt = Date.now()
    },
    /** The replies that were missing, if it parked. */
    end() {
      clearInterval(timer)
      return awaited
    },
  }
}
