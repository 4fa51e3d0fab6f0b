import { type Change, type FileTree, readText } from '../../src/core/tree.ts'
import type { GateResult } from '../../src/core/verdict.ts'

type Edit = (text: string) => string

/** By path: a whole new file, edits to an old one, or null to delete it. */
export type Files = Record<string, string | Edit | Edit[] | null>

export interface Case {
  name: string
  files: Files
  /** Who must refuse a faulty change, and with which code. Absent for a sound one. */
  fault?: { gate: GateResult['name']; code: string }
}

export const faultsFor = (gate: GateResult['name']) => (code: string, name: string, files: Files): Case => ({ name, files, fault: { gate, code } })

export const sound = (name: string, files: Files): Case => ({ name, files })

export const swap = (from: string, to: string): Edit => (text) => {
  if (!text.includes(from)) throw new Error(`The app has changed under a case: it no longer has ${JSON.stringify(from)}.`)
  return text.replace(from, () => to)
}

export const append = (code: string): Edit => (text) => `${text}\n${code}\n`

/** Adds code to the end of a component's script. */
export const inSetup = (code: string): Edit => swap('</script>', `${code}\n</script>`)

export const component = (script: string, markup: string): string =>
  `${script && `<script setup lang="ts">\n${script}\n</script>\n\n`}<template>\n${markup.replace(/^/gm, '  ')}\n</template>\n`

export function changesOf(base: FileTree, files: Files): Change[] {
  return Object.entries(files).map(([path, edits]) => {
    const text = edits === null || typeof edits === 'string' ? edits : [edits].flat().reduce((old, edit) => edit(old), readText(base, path)!)
    return { path, content: text === null ? null : Buffer.from(text), mode: 'file' }
  })
}
