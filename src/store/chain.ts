import { sha256 } from '../core/hash.ts'
import type { Link } from './types.ts'

export function nextLink(previous: Link | undefined, body: string): Link {
  const seq = (previous?.seq ?? 0) + 1
  return { seq, body, hash: sha256(`${previous?.hash ?? ''}\n${seq}\n${body}`) }
}

/** The first link that does not follow from the one before it. */
export function brokenLink(links: readonly Link[]): Link | undefined {
  return links.find((link, index) => {
    const expected = nextLink(links[index - 1], link.body)
    return expected.seq !== link.seq || expected.hash !== link.hash
  })
}
