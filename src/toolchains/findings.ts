import { stripVTControlCharacters } from 'node:util'
import type { Diagnostic } from '../core/diagnostic.ts'
import { guestRoot } from '../sandbox/types.ts'
import { repoPathOf } from './workbench.ts'

/** A diagnostic before a gate has claimed it. A `tolerated` one does not fail the repository's own check. */
export type Finding = Omit<Diagnostic, 'gate'> & { tolerated?: boolean }

const shapes = [
  // tsc, plain and pretty
  /^(?:(?<path>\S.*?)(?:\(|:)(?<line>\d+)[,:](?<column>\d+)(?:\):| -) )?(?<level>error) (?<code>TS\d+): (?<message>.*)$/,
  // ESLint's default, under a line that names the file
  /^\s+(?<line>\d+):(?<column>\d+)\s+(?<level>error|warning)\s+(?<message>.*?)(?: {2,}(?<code>[\w@/-]+))?$/,
  // Compilers and `--format unix`
  /^(?<path>[^\s:][^:]*\.\w+):(?<line>\d+)(?::(?<column>\d+))?:? +(?<message>\S.*)$/,
]

/** A GitHub workflow command, which oxlint and Biome can both write. */
function annotationIn(line: string): Record<string, string | undefined> | undefined {
  const [, level, list = '', message = ''] = /^::(error|warning|notice) (.*?)::(.*)$/.exec(line) ?? []
  if (!level) return undefined
  const unescape = (text: string) => text.replace(/%(25|0A|0D|3A|2C)/g, decodeURIComponent)
  const fields = Object.fromEntries(list.split(/,(?=\w+=)/).map((field) => [field.split('=')[0], unescape(field.slice(field.indexOf('=') + 1))]))
  return { level, path: fields.file, line: fields.line, column: fields.col, code: fields.title, message: unescape(message) }
}

/** Reads the findings in the output of a checker that ran in `dir`. */
export function parseFindings(output: string, dir: string): Finding[] {
  const findings: Finding[] = []
  let heading: string | undefined
  let continued: Finding | undefined
  for (const text of stripVTControlCharacters(output).split(/\r?\n/)) {
    if (continued && text.startsWith('  ')) {
      continued.message += `\n${text}`
      continue
    }
    const fields = annotationIn(text) ?? shapes.map((shape) => shape.exec(text)?.groups).find(Boolean)
    continued = undefined
    if (!fields) {
      if (text.startsWith(`${guestRoot}/`)) heading = text
      continue
    }
    const { level = 'error', line, column, code = 'finding', message = '', path = line && heading } = fields
    const finding: Finding = { code, path: path ? repoPathOf(dir, path) : null, line: Number(line) || null, column: Number(column) || undefined, message }
    findings.push(level === 'error' ? finding : { ...finding, tolerated: true })
    if (/^TS\d+$/.test(code)) continued = findings.at(-1)
  }
  return findings
}
