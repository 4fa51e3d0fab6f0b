/** Runs outside the sandbox, and starts the agent in it. When the host hangs up or dies, it ends the box's processes and clears its folder away. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { messageOf } from '../../core/errors.ts'
import { confineOnLinux, confineOnMac } from './confine.ts'
import { watchFamily } from './family.ts'
import { removeFolder } from './folder.ts'
import { isMac } from './host.ts'
import { type Layout, layoutFile } from './layout.ts'
import { takeBack } from './lend.ts'

const familyPollMs = 1000

const layout = JSON.parse(readFileSync(layoutFile, 'utf8')) as Layout
const hungUp = new Promise((resolve) => {
  process.on('SIGTERM', resolve)
  process.stdin.on('close', resolve)
})

async function serve(): Promise<void> {
  const command = isMac ? confineOnMac(layout) : await confineOnLinux(layout)
  const family = watchFamily()
  const agent = spawn('/bin/sh', ['-c', `exec ${command}`], { env: { ...process.env, MERGEPROOF_BOX: layout.folder }, stdio: ['pipe', 'inherit', 'inherit'] })
  process.stdin.pipe(agent.stdin.on('error', () => {}), { end: false })
  function poll(): void {
    try {
      family.note()
    } catch {
      // `ps` cannot start while a box floods the process table, which is when its keeper must live.
    }
  }
  const timer = isMac ? setInterval(poll, familyPollMs) : undefined
  await Promise.race([hungUp, once(agent, 'exit')])
  clearInterval(timer)
  family.end()
}

function complain(error: unknown): void {
  console.error(messageOf(error))
  process.exitCode = 1
}

await serve().catch(complain)
for (const loan of layout.lent.toReversed()) await takeBack(loan, layout.folder).catch(complain)
removeFolder(layout.folder)
process.exit()
