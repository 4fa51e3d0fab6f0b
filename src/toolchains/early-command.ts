import { text } from 'node:stream/consumers'
import type { Box, CommandOptions, CommandResult, GuestProcess } from '../sandbox/types.ts'
import { headStartVariable, readyLine } from './head-start.ts'

export interface Command extends Pick<CommandOptions, 'cwd' | 'env'> {
  argv: string[]
}

/** Starts a command that has a `headStart`, and gives it once it waits for its input. What it printed until then is dropped. */
export function startEarly(box: Box, { argv, cwd, env }: Command): Promise<GuestProcess> {
  const child = box.spawn(argv, { cwd, env: { ...env, [headStartVariable]: '1' } })
  return new Promise((resolve, reject) => {
    let said = ''
    function listen(): void {
      said = said.slice(-readyLine.length) + String(child.stdout.read() ?? '')
      if (!said.includes(readyLine)) return
      child.stdout.off('readable', listen)
      child.stderr.read()
      resolve(child)
    }
    child.stdout.on('readable', listen)
    void child.exited.then(() => reject(new Error(`${argv.join(' ')} ended while it warmed up`)))
  })
}

/** What `exec` would have given for a command that is running already. */
export async function finishEarly(box: Box, child: GuestProcess, { input = '', timeoutMs }: { input?: string; timeoutMs: number }): Promise<CommandResult> {
  const began = performance.now()
  let late = false
  const timer = setTimeout(() => ((late = true), child.kill()), timeoutMs * box.slowdown)
  child.stdin.end(input)
  const [exit, stdout, stderr] = await Promise.all([child.exited, text(child.stdout), text(child.stderr)])
  clearTimeout(timer)
  return { ...exit, ...(late ? { cap: 'time' } : {}), stdout, stderr, ms: Math.round(performance.now() - began) }
}
