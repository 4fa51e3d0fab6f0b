import type { Change } from '../core/tree.ts'
import type { Box } from '../sandbox/types.ts'

/** A box that serves one tree after another, to tools that stay running in it. */
export interface ResidentBox extends Box {
  /** The box itself, for starting a process that leaves it fit for another tree. */
  inner: Box
  /** Every path that was given other content since the box opened, in order. */
  written: string[]
  /** True once something ran here whose traces could sway a later result. */
  spent: boolean
  /** True once a worker has died here, even if its work then got done in another way. */
  crashed?: boolean
}

export const isResident = (box: Box): box is ResidentBox => 'inner' in box

const isSame = (one: Change | undefined, other: Change) =>
  one !== undefined && one.mode === other.mode && (one.content && other.content ? one.content.equals(other.content) : one.content === other.content)

/** Writes only what differs from what the box holds. Any ordinary command spends the box, since nobody knows what it leaves behind. */
export function toResident(inner: Box, changes: readonly Change[]): ResidentBox {
  const held = new Map(changes.map((change) => [change.path, change]))
  const spending = <Args extends unknown[], Result>(run: (...args: Args) => Result) => (...args: Args) => {
    box.spent = true
    return run(...args)
  }
  const box: ResidentBox = {
    ...inner,
    inner,
    written: [],
    spent: false,
    exec: spending(inner.exec),
    spawn: spending(inner.spawn),
    async write(wanted) {
      const differing = wanted.filter((change) => !isSame(held.get(change.path), change))
      if (differing.length) await inner.write(differing)
      for (const change of differing) held.set(change.path, change)
      box.written.push(...differing.map(({ path }) => path))
    },
  }
  return box
}

/** One value for each box, made on first use and gone with the box. */
export function perBox<Value>(): (box: Box, create: () => Value) => Value {
  const values = new WeakMap<Box, Value>()
  return (box, create) => values.get(box) ?? values.set(box, create()).get(box)!
}
