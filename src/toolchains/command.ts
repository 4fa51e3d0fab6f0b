import type { CommandOptions, CommandResult } from '../sandbox/types.ts'
import { type Finding, parseFindings } from './findings.ts'
import { prepareNuxt } from './nuxt/prepare.ts'
import { toolTimeoutMs } from './tool-limits.ts'
import { crashOf, type Workbench } from './workbench.ts'

/** Runs a command from the config in the app's folder. Throws if the shell could not start it or a cap ended it. */
export async function runCommand(bench: Workbench, command: string, options: CommandOptions = {}): Promise<CommandResult> {
  await prepareNuxt(bench, bench.project.root)
  const result = await bench.box.exec(['sh', '-c', command], { cwd: bench.project.root, timeoutMs: toolTimeoutMs, ...options })
  if (result.code === null || result.code >= 126) throw crashOf(`\`${command}\``, result)
  return result
}

/** The findings of a configured checker. Its exit code decides: a failure that names no place is a crash. */
export async function commandFindings(bench: Workbench, command: string): Promise<Finding[]> {
  const result = await runCommand(bench, command)
  if (result.code === 0) return []
  const findings = parseFindings(`${result.stdout}\n${result.stderr}`, bench.project.root)
  if (!findings.some(({ path }) => path && bench.tree.mode(path))) throw crashOf(`\`${command}\``, result)
  return findings.every(({ tolerated }) => tolerated) ? findings.map((finding) => ({ ...finding, tolerated: false })) : findings
}
