import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { basename, dirname, join } from 'node:path'
import { PassThrough, Writable } from 'node:stream'
import { serve, type Machine } from '../../agent/serve.ts'
import { launch } from '../../bubblewrap/launch.ts'
import { disk, stage, stagedLayer, stagedMount } from '../../bubblewrap/layout.ts'
import { bind, mountAll, overlay, runTool, type Mount } from '../../bubblewrap/mount.ts'
import { prepare } from '../../bubblewrap/prepare.ts'
import { megabyte } from '../../limits.ts'
import { agentSocket, diskDevice, loneFile, readyWords, type Waking } from './layout.ts'
import { trackOutputs } from './outputs.ts'
import { readyToWake } from './wake.ts'

/** Puts the box's disks where bubblewrap would have put the host's folders. What is written to a mount stays in memory. */
function stageDisks({ layout: { layers, mounts }, firstSlot, caps }: Waking): void {
  const raw = (index: number) => `${stage}/raw/${index}`
  const targets = [...Array.from({ length: layers }, (_, index) => stagedLayer(index)), ...mounts.map((_, index) => raw(index))]
  for (const folder of [...targets, `${stage}/mounts`]) mkdirSync(folder, { recursive: true })
  mountAll([
    ['tmpfs', disk, 'tmpfs', `nosuid,nodev,mode=755,size=${caps.diskMb * megabyte}`],
    ...targets.map((target, index): Mount => [diskDevice(firstSlot + index), target, 'erofs', 'ro,nosuid,nodev']),
  ])
  mountAll(mounts.map(({ writable }, index) => {
    const [file, target] = [join(raw(index), loneFile), stagedMount(index)]
    if (existsSync(file)) {
      writeFileSync(target, '')
      return bind(file, target)
    }
    mkdirSync(target)
    if (!writable) return bind(raw(index), target)
    // Under the tree's own name, `mount --all` would take it for mounted there already, and skip it.
    return overlay([raw(index)], target, true).with(0, `mount-${index}`) as Mount
  }))
}

const wake = await readyToWake()
mkdirSync(disk)
let collect: Machine['collect']

const machine: Machine = {
  launch,
  collect: () => collect!(),
  async prepare(contents) {
    const waking = contents as Waking
    await wake(waking.seed, waking.nowMs)
    if (!waking.saving) server.close()
    // A warm snapshot has its tree already.
    if (collect) return
    stageDisks(waking)
    collect = trackOutputs(new Map(waking.layout.mounts.flatMap(({ writable }, index) => (writable ? [[String(index), stagedMount(index)]] : []))))
    prepare(waking.layout, contents)
  },
}

// The agent outlasts a connection, since Firecracker ends that at each snapshot.
let host: Socket
const requests = new PassThrough()
serve(machine, requests, new Writable({ write: (frame: Buffer, _encoding, next) => (host.write(frame), next()) }))
const server = createServer((socket) => (host = socket.on('error', () => {})).pipe(requests, { end: false })).listen(agentSocket)
await once(server, 'listening')
server.once('connection', () => console.log(readyWords))
// Whatever a box's start reads is then in the snapshot's memory.
runTool('sh', ['-c', 'for tool in mount find chown bwrap prlimit; do $tool --version; done'])
// From its own folder, socat still finds the socket once the stage is covered.
spawn('socat', ['-b65536', process.argv[2]!, `UNIX-CONNECT:${basename(agentSocket)}`], { cwd: dirname(agentSocket), stdio: 'inherit' })
