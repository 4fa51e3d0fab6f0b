import { readdirSync, readFileSync } from 'node:fs'

export interface Cost {
  wallMs: number
  /** Of all processes that this one ever started. Zero where there is no /proc. */
  cpuMs: number
  /** The most memory that they held together, without mapped files. */
  peakMb: number
}

const sampleMs = 100
const msPerTick = 10
const mbPerPage = 4096 / 2 ** 20

/** The CPU time last seen of each descendant, living or not. A sandbox is killed whole, so the kernel reports its time to no parent. */
const family = new Map([[String(process.pid), 0]])
const strangers = new Set<string>()

function fieldsOf(pid: string, file: string): number[] {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1').replace(/.*\) /s, '').split(' ').map(Number)
  } catch {
    return []
  }
}

function sample(): { cpuMs: number; mb: number } {
  let mb = 0
  for (const pid of process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !strangers.has(name)) : []) {
    const stat = fieldsOf(pid, 'stat')
    if (!family.has(pid) && !family.has(String(stat[1]))) strangers.add(pid)
    if (strangers.has(pid) || !stat.length || Number(pid) === process.pid) continue
    family.set(pid, (stat[11]! + stat[12]!) * msPerTick)
    const [, resident = 0, shared = 0] = fieldsOf(pid, 'statm')
    mb += (resident - shared) * mbPerPage
  }
  return { cpuMs: family.values().reduce((sum, ms) => sum + ms), mb }
}

/** What `work` costs in other processes. Sampling misses the last moments of each, so CPU time comes out a little low. */
export async function measure<Result>(work: () => Promise<Result>): Promise<Cost & { result: Result }> {
  const before = sample()
  let peakMb = before.mb
  const timer = setInterval(() => (peakMb = Math.max(peakMb, sample().mb)), sampleMs)
  const start = performance.now()
  const result = await work().finally(() => clearInterval(timer))
  return { wallMs: performance.now() - start, cpuMs: sample().cpuMs - before.cpuMs, peakMb, result }
}
