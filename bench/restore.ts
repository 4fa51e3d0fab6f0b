/** Times a microVM's restore, from starting the monitor to the agent's first reply, a whole box, and one from a warm snapshot. See docs/microvm.md. */
import { once } from 'node:events'
import { parseArgs } from 'node:util'
import { firecracker } from '../src/sandbox/microvm/firecracker.ts'
import { qemu } from '../src/sandbox/microvm/qemu.ts'
import { provideSnapshot, restore } from '../src/sandbox/microvm/snapshot.ts'
import { selectSandbox } from '../src/sandbox/select.ts'
import type { Box } from '../src/sandbox/types.ts'

/** For Firecracker on bare metal. It is quoted, never measured here. */
const publishedMs = 110

const { values } = parseArgs({ options: { sandbox: { type: 'string', default: 'qemu' }, runs: { type: 'string', default: '20' } } })
const driver = [qemu, firecracker].find(({ name }) => name === values.sandbox)
if (!driver || !/^[1-9]\d*$/.test(values.runs)) {
  console.error('Usage: node bench/restore.ts [--sandbox qemu|firecracker] [--runs N]')
  process.exit(2)
}

const sandbox = await selectSandbox(driver.name, { onProgress: console.error })
const snapshot = await provideSnapshot(driver)
const warmTitle = 'Open a box from a warm snapshot, to the answer of its Node process'
const times = { 'Restore, to the first reply': [] as number[], 'Open a box: restore, randomness, clock and mounts': [] as number[], 'Run `true` in it': [] as number[], [warmTitle]: [] as number[] }
const [restores, opens, commands, clones] = Object.values(times)

async function timed<Result>(into: number[] = [], work: () => Promise<Result>): Promise<Result> {
  const start = performance.now()
  return work().finally(() => into.push(performance.now() - start))
}

/** Starts a Node process that counts its requests, or finds it running, and has it answer. */
async function count(box: Box): Promise<number> {
  const { stdin, stdout } = box.spawn(['node', '-e', "let asked = 0; process.stdin.on('data', () => console.log(++asked))"])
  stdin.write('\n')
  return Number(await once(stdout, 'data'))
}

async function cloneWarm(): Promise<Box> {
  const box = await sandbox.clone!({ layers: [] }, { key: 'bench', heat: async (open) => (await count(await open())) === 1 })
  if (!box || (await count(box)) !== 2) throw new Error('The process was not restored.')
  return box
}

await (await cloneWarm()).close()
for (let run = 0; run < Number(values.runs); run++) {
  await (await timed(restores, () => restore(driver, snapshot, []))).close('It has been timed.')
  const box = await timed(opens, () => sandbox.open({ layers: [] }))
  const { code, stderr } = await timed(commands, () => box.exec(['true'])).finally(box.close)
  if (code !== 0) throw new Error(stderr)
  await (await timed(clones, cloneWarm)).close()
}

console.log(`${driver.name}, ${snapshot.accelerator === 'emulation' ? 'EMULATED' : `on ${snapshot.accelerator}`}, ${snapshot.memoryMb} MB, ${values.runs} runs\n`)
console.log('| ms | Least | Median | Most |\n|---|---|---|---|')
for (const [title, all] of Object.entries(times)) {
  const sorted = all.map(Math.round).sort((a, b) => a - b)
  console.log(`| ${title} | ${sorted[0]} | ${sorted[Math.floor(sorted.length / 2)]} | ${sorted.at(-1)} |`)
}
console.log(`| Published: a restore by Firecracker on bare metal | | ${publishedMs} | |`)
