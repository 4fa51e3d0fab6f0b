import { posix } from 'node:path'
import type { CommandResult } from '../../sandbox/types.ts'
import { toolTimeoutMs } from '../tool-limits.ts'
import { requireInstalled, type Workbench } from '../workbench.ts'

/** Runs an installed package's command in `dir`. The `./` keeps a file's name from being read as an option. */
export function runOnFiles(bench: Workbench, dir: string, name: string, [command = name, ...args]: string[], files: string[]): Promise<CommandResult> {
  const paths = files.map((path) => `./${posix.relative(dir, path)}`)
  return bench.box.exec(['node', requireInstalled(bench, dir, name).bin(command), ...args, ...paths], { cwd: dir, timeoutMs: toolTimeoutMs })
}
