import { readdirSync, readFileSync } from 'node:fs'

function statusOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'latin1')
  } catch {
    return ''
  }
}

/** The memory, in bytes, that each of `roots` holds together with its descendants. Mapped files do not count: the kernel can drop them. */
export function memoryUnder(roots: number[]): number[] {
  const own = new Map<number, number>()
  const children = new Map<number, number[]>()
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const status = statusOf(pid)
    const field = (name: string) => Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0)
    own.set(Number(pid), (field('RssAnon') + field('RssShmem') + field('VmSwap')) * 1024)
    const parent = field('PPid')
    children.set(parent, children.get(parent) ?? []).get(parent)!.push(Number(pid))
  }
  return roots.map((root) => {
    const family = new Set([root])
    for (const pid of family) for (const child of children.get(pid) ?? []) family.add(child)
    return [...family].reduce((bytes, pid) => bytes + (own.get(pid) ?? 0), 0)
  })
}
