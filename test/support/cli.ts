import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { projectRoot } from './repo.ts'

/** Starts the command as a user would. `done` gives its exit code and output; `json` parses stdout. */
export function startCli(args, { cwd = projectRoot, env = {}, input = '' } = {}) {
  const child = spawn(join(projectRoot, 'scripts/mergeproof'), args, { cwd, env: { ...process.env, ...env } })
  child.stdin.on('error', () => {}).end(input)
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(([[code], stdout, stderr]) => ({
    code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout)
    },
  }))
  return { child, done }
}

export const cli = (args, options = {}) => startCli(args, options).done
