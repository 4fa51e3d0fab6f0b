import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff'
import type { Diagnostic } from '../../src/core/diagnostic.ts'
import { highlight, type Token } from './highlight.ts'
import type { Tone } from './words.ts'

/** Something to say at a line of the new side. */
export interface Note {
  tone: Tone
  label: string
  text: string
  path: string | null
  line: number | null
}

export interface FileDiff {
  path: string
  /** `new`, `deleted`, `renamed from …` and the like. */
  remarks: string[]
  added: number
  removed: number
  hunks: StructuredPatchHunk[]
}

export interface Row {
  sign: string
  before?: number
  after?: number
  tokens: Token[]
}

/** A redaction can swallow a header. What is left is then shown as it is. */
function parseFile(patch: string): Partial<StructuredPatch> & Pick<StructuredPatch, 'hunks'> {
  try {
    return parsePatch(patch)[0]!
  } catch {
    const lines = patch.trimEnd().split('\n').map((line) => ` ${line}`)
    return { newFileName: / (b\/.*)/.exec(patch)?.[1], hunks: [{ oldStart: 1, newStart: 1, oldLines: lines.length, newLines: lines.length, lines }] }
  }
}

export function filesOf(diff: string): FileDiff[] {
  return diff.split(/(?<=\n)(?=diff --git )/).filter(Boolean).map((part) => {
    const [header, binary] = part.split('\nGIT binary patch\n')
    const { oldFileName = '', newFileName = '', hunks, isCreate, isDelete, isRename, oldMode, newMode } = parseFile(header!)
    const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length
    const mode = isCreate ? newMode !== '100644' && `mode ${newMode}` : !isDelete && oldMode !== newMode && `mode ${oldMode} → ${newMode}`
    const remarks = [isCreate && 'new', isDelete && 'deleted', isRename && `renamed from ${oldFileName.slice(2)}`, mode, binary !== undefined && 'binary']
    return { path: (isDelete ? oldFileName : newFileName).slice(2), remarks: remarks.filter((remark) => typeof remark === 'string'), added: count('+'), removed: count('-'), hunks }
  })
}

export function rowsOf(path: string, { oldStart, newStart, lines }: StructuredPatchHunk): Row[] {
  const code = lines.filter((line) => !line.startsWith('\\'))
  const side = (without: string) => highlight(path, code.filter((line) => !line.startsWith(without)).map((line) => line.slice(1)))
  const [oldSide, newSide] = [side('+'), side('-')]
  let [oldAt, newAt] = [0, 0]
  return code.map((line) => {
    const sign = line.charAt(0)
    const tokens = (sign === '-' ? oldSide[oldAt] : newSide[newAt])!
    return { sign, tokens, before: sign === '+' ? undefined : oldStart + oldAt++, after: sign === '-' ? undefined : newStart + newAt++ }
  })
}

export const noteOf = ({ gate, code, path, line, message, test, route }: Diagnostic, tone: Tone): Note => ({
  tone,
  path,
  line,
  label: `${gate} · ${code}`,
  text: [route, test && `“${test}”:`, message].filter(Boolean).join(' '),
})
