import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import type { FileTree } from '../../core/tree.ts'
import type { BoxSpec } from '../../sandbox/types.ts'
import { toolTimeoutMs } from '../tool-limits.ts'
import { Crash, crashOf, repoPathOf } from '../workbench.ts'
import type { Linter } from './linter.ts'

interface Report {
  results: { check_id: string; path: string; start: { line: number; col: number }; extra: { message: string; severity: string } }[]
  paths: { scanned: string[] }
}

const rulesIn = (tree: FileTree) => tree.paths.filter((path) => /^\.?semgrep(\.ya?ml|\/.*(?<!\.test)\.ya?ml)$/.test(path))

function findSemgrep(): string | undefined {
  const command = process.env.PATH?.split(delimiter).map((dir) => join(dir, 'semgrep')).find(existsSync)
  return command && realpathSync(command)
}

/** Semgrep is the user's own. A Python environment that holds it is shown to the box; the system's folders already are. */
export function semgrepMounts(tree: FileTree): NonNullable<BoxSpec['mounts']> {
  const command = rulesIn(tree).length ? findSemgrep() : undefined
  const prefix = command && dirname(dirname(command))
  return prefix && ['pyvenv.cfg', 'conda-meta'].some((mark) => existsSync(join(prefix, mark))) ? [{ host: prefix, guest: prefix }] : []
}

export const semgrep: Linter = {
  name: 'Semgrep',
  accepts: /./,
  folders: ({ tree }) => new Set(rulesIn(tree).length ? [''] : []),
  async lint({ box, tree }, dir, files) {
    const command = findSemgrep()
    if (!command) throw new Crash('the repository has Semgrep rules, but there is no `semgrep` on PATH. Install it with `pipx install semgrep`')
    const flags = ['--json', '--metrics=off', '--disable-version-check', '--no-git-ignore', ...rulesIn(tree).map((path) => `--config=${path}`)]
    const result = await box.exec([command, 'scan', ...flags, '--', ...files], { timeoutMs: toolTimeoutMs })
    if (result.code !== 0) throw crashOf('Semgrep', result)
    const { results, paths } = JSON.parse(result.stdout) as Report
    const findings = results.map(({ check_id: code, path, start, extra }) => ({
      code,
      path: repoPathOf(dir, path),
      line: start.line,
      column: start.col,
      message: extra.message,
      tolerated: ['INFO', 'LOW'].includes(extra.severity),
    }))
    return { checked: paths.scanned.length, findings }
  },
}
