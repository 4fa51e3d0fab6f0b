import { diffArrays } from 'diff'
import type { Diagnostic } from '../core/diagnostic.ts'
import { readText } from '../core/tree.ts'
import type { GateInput } from './gate.ts'
import { maxDiffEdits } from './limits.ts'

export interface Comparison {
  /** New findings, and old ones that the request says must be fixed. */
  diagnostics: Diagnostic[]
  /** Findings that the base has too. */
  reported: Diagnostic[]
}

/** The compiler lists a union's members in the order in which it first met them, anywhere. */
const union = /(?<![\w"])("[^"]{0,200}"|\w+)( \| ("[^"]{0,200}"|\w+))+/g
const sortMembers = (text: string) => text.split(' | ').sort().join(' | ')

type Sides = Pick<GateInput, 'request'> & Record<'base' | 'candidate', Pick<GateInput['base'], 'tree' | 'changes'>>

/** Where a file of the base is in the candidate. */
export function pathAfter({ changes }: Sides['candidate'], path: string): string {
  return changes.find((change) => change.renamedFrom === path)?.path ?? path
}

/** Where a file of the candidate was in the base. */
export function pathBefore({ changes }: Sides['candidate'], path: string): string {
  return changes.find((change) => change.path === path)?.renamedFrom ?? path
}

/** A file's lines, for each the number of its hunk if it was changed, and its line in the candidate if not. */
function alignLines({ base, candidate }: Sides, path: string) {
  const linesOf = (text = '') => text.split('\n').map((line) => line.trim())
  const before = linesOf(readText(base.tree, pathBefore(candidate, path)))
  const after = linesOf(readText(candidate.tree, path))
  const places = { before: [] as string[], after: [] as string[] }
  let kept = 0
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: maxDiffEdits }) ?? []) {
    for (let line = 0; line < count; line++) {
      const place = added || removed ? `hunk ${kept}` : `line ${kept++}`
      if (!added) places.before.push(place)
      if (!removed) places.after.push(place)
    }
  }
  return { texts: { before, after }, places }
}

/**
 * Compares findings as multisets: each finding of the base excuses one finding of the candidate with the same code, message and
 * route, in the same (perhaps renamed) file. It must also be on the same line, on a line with the same text, or in the same hunk.
 */
export function compareFindings(sides: Sides, before: readonly Diagnostic[], after: readonly Diagnostic[]): Comparison {
  const { candidate, request } = sides
  const aligned = new Map<string, ReturnType<typeof alignLines>>()
  const renames = candidate.changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [[renamedFrom, path] as const] : []))
  const mustGo = ({ gate, path, code }: Diagnostic) => request.mustFix?.some((fix) => fix.gate === gate && fix.path === path && fix.code === code)

  function keyOf({ code, path, line, message, route }: Diagnostic, side: 'before' | 'after', by: 'places' | 'texts'): string {
    const moved = side === 'before' ? renames.reduce((text, [from, to]) => text.replaceAll(from, () => to), message) : message
    const file = path && side === 'before' ? pathAfter(candidate, path) : path
    if (file && line && !aligned.has(file)) aligned.set(file, alignLines(sides, file))
    const place = file && line ? (aligned.get(file)?.[by][side][line - 1] ?? line) : null
    // Messages count things that an unrelated edit moves: "already declared on line 12", "and 31 more".
    return JSON.stringify([code, file, route, place, moved.replace(/\b(line |column |\.\.\. |and )\d+/g, '$1').replace(union, sortMembers)])
  }

  let excuses = before.filter((finding) => !mustGo(finding))
  const excused = new Set<Diagnostic>()
  for (const by of ['places', 'texts'] as const) {
    const unused = Map.groupBy(excuses, (finding) => keyOf(finding, 'before', by))
    for (const finding of after) if (!excused.has(finding) && unused.get(keyOf(finding, 'after', by))?.pop()) excused.add(finding)
    excuses = [...unused.values()].flat()
  }
  return { diagnostics: after.filter((finding) => !excused.has(finding)), reported: [...excused] }
}
