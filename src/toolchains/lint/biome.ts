import { parseFindings } from '../findings.ts'
import { crashOf } from '../workbench.ts'
import { runOnFiles } from './cli.ts'
import { foldersDeclaring, type Linter, someScriptSays } from './linter.ts'

export const biome: Linter = {
  name: 'Biome',
  accepts: /\.([cm]?[jt]sx?|vue|css|jsonc?)$/,
  folders: ({ project }) => foldersDeclaring(project, '@biomejs/biome'),
  async lint(bench, dir, files) {
    // Biome's JSON changes between releases; its annotations do not.
    const result = await runOnFiles(bench, dir, '@biomejs/biome', ['biome', 'lint', '--reporter=github', '--max-diagnostics=none'], files)
    if (/No files were processed/.test(result.stderr)) return { checked: 0, findings: [] }
    const findings = parseFindings(result.stdout, dir).filter(({ path }) => path && files.includes(path))
    if (result.code !== 0 && findings.every(({ tolerated }) => tolerated)) throw crashOf('Biome', result)
    const strict = someScriptSays(bench.project, dir, /biome\b.*--error-on-warnings/)
    return { checked: files.length, findings: findings.map((finding) => ({ ...finding, tolerated: finding.tolerated && !strict })) }
  },
  async fix(bench, dir, files) {
    await runOnFiles(bench, dir, '@biomejs/biome', ['biome', 'check', '--write'], files)
  },
}
