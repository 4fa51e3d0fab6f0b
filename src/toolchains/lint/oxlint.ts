import { crashOf, declares, repoPathOf, type Workbench } from '../workbench.ts'
import { runOnFiles } from './cli.ts'
import { foldersDeclaring, type Linter, scriptFiles, someScriptSays } from './linter.ts'

interface Report {
  number_of_files: number
  diagnostics: { message: string; code?: string; severity: string; filename: string; labels: { span: { line: number; column: number } }[] }[]
}

/** Rules can be set on the command line, so those flags are taken from the script that runs oxlint. */
function ruleFlags({ project }: Workbench, dir: string): string[] {
  const scripts = Object.values(project.manifests.find((manifest) => manifest.dir === dir)?.scripts ?? {})
  const words = scripts.map((script) => /\boxlint\b([^&|;]*)/.exec(script)?.[1]).find((rest) => rest !== undefined) ?? ''
  return [...words.matchAll(/(?<= )(?:(?:-[ADWc]|--(?:allow|deny|warn|config|tsconfig))[= ]\S+|--[\w-]+-plugin|--type-aware)/g)].flatMap(([flag]) => flag.split(' '))
}

function run(bench: Workbench, dir: string, args: string[], files: string[]) {
  return declares(bench.project, dir, 'oxlint')
    ? runOnFiles(bench, dir, 'oxlint', ['oxlint', ...ruleFlags(bench, dir), ...args], files)
    : runOnFiles(bench, dir, 'vite-plus', ['vp', 'lint', ...args], files)
}

export const oxlint: Linter = {
  name: 'oxlint',
  accepts: scriptFiles,
  folders: ({ project }) =>
    foldersDeclaring(project, 'oxlint').union(new Set([...foldersDeclaring(project, 'vite-plus')].filter((dir) => someScriptSays(project, dir, /\bvp (lint|check)\b/)))),
  async lint(bench, dir, files) {
    const result = await run(bench, dir, ['--format', 'json'], files)
    const start = result.stdout.search(/^\{\s*"diagnostics"/m)
    if (start < 0 || result.code === null || result.code > 1) throw crashOf('oxlint', result)
    const { diagnostics, number_of_files: checked } = JSON.parse(result.stdout.slice(start)) as Report
    const onlyWarningsFailed = result.code === 1 && diagnostics.every(({ severity }) => severity !== 'error')
    const strict = onlyWarningsFailed || someScriptSays(bench.project, dir, /(oxlint|vp lint)\b.*(--deny-warnings|--max-warnings[= ]0)/)
    const findings = diagnostics.map(({ code = 'parse-error', filename, labels: [label], message, severity }) => ({
      code,
      path: repoPathOf(dir, filename),
      line: label?.span.line ?? null,
      column: label?.span.column,
      message,
      tolerated: severity !== 'error' && !strict,
    }))
    return { checked, findings }
  },
  async fix(bench, dir, files) {
    await run(bench, dir, ['--fix'], files)
  },
}
