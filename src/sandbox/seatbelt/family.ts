import { execFileSync } from 'node:child_process'

/** Each living process, with a name that no later holder of its id will share. */
function processes(): { pid: number; parent: number; name: string }[] {
  const table = execFileSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=', '-o', 'lstart='], { encoding: 'utf8', maxBuffer: Infinity })
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.+)$/gm)].map(([, pid, parent, start]) => ({ pid: Number(pid), parent: Number(parent), name: `${pid} ${start}` }))
}

/** This process's descendants, for a system with no process namespaces. One that loses its parent is known only if `note` saw it before. */
export function watchFamily(): { note(): number[]; end(): void } {
  let known = new Set<string>()
  function note(): number[] {
    const all = processes()
    const children = Map.groupBy(all, ({ parent }) => parent)
    const family = new Set(all.filter(({ name, parent }) => known.has(name) || parent === process.pid))
    for (const { pid } of family) for (const child of children.get(pid) ?? []) family.add(child)
    known = new Set([...family].map(({ name }) => name))
    return [...family].map(({ pid }) => pid)
  }
  function kill(pid: number): boolean {
    try {
      return process.kill(pid, 'SIGKILL')
    } catch {
      // It has ended, as `ps` itself always has.
      return false
    }
  }
  return {
    note,
    end() {
      while (note().filter(kill).length > 0);
    },
  }
}
