import { finding } from './findings.ts'
import type { Finding } from './types.ts'
import type { Mismatch } from './witness.ts'

/** Words with a digit in them are times, ids and random numbers. */
const wordsOf = (text: string) => new Set(text.split(/[\s"]+/).map((word) => (/\d/.test(word) ? '#' : word)))

/** Its fingerprint holds only what differs between the two sides, so an edit to the text around an old mismatch leaves it an old one. */
export function mismatchFinding({ text, file }: Mismatch): Finding {
  const message = text.replace('[Vue warn]: ', '').replace(/\s*Note: this mismatch is check-only[^]*/, '').replace(/\s+/g, ' ')
  const [head, server = '', client = ''] = message.split(/- (?:rendered on server|expected on client):/)
  const differing = [...wordsOf(server).symmetricDifference(wordsOf(client))].filter((word) => word !== '#').sort()
  return { ...finding('hydration', message, [], file), fingerprint: [head, ...differing].join(' ') }
}
