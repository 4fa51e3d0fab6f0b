const tabWidths = [4, 2, 8, 3]
const scales = [2, 0.5]

export const isBlank = (line: string): boolean => line.trim() === ''

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)![0]

const widthOf = (line: string, tab: number): number => indentOf(line).replaceAll('\t', ' '.repeat(tab)).length

/** The usual step between lines that are indented with spaces: what one tab most likely stands for. */
function stepOf(lines: string[]): number | undefined {
  const widths = lines.filter((line) => /^ *[^\s*]/.test(line)).map((line) => indentOf(line).length)
  const steps = widths.map((width, index) => width - (widths[index - 1] ?? width))
  return tabWidths.toSorted((a, b) => a - b).find((width) => steps.includes(width))
}

/**
 * `replace`, indented as the file is, if one change turns the indentation of `search` into that of `found`:
 * a shift, tabs for spaces or the reverse, or a step of another size.
 */
export function reindent(search: string[], found: string[], replace: string[], file: string): string[] | undefined {
  const pairs = search.flatMap((line, index) => (isBlank(line) ? [] : [{ given: line, real: found[index]! }]))
  const usesTabs = /^\t/m.test(pairs.some(({ real }) => indentOf(real)) ? found.join('\n') : file)
  const likely = stepOf(usesTabs ? [...replace, ...search] : file.split('\n', 200))
  const changes = [...[likely ?? 4, ...tabWidths].map((tab) => ({ tab, scale: 1 })), ...scales.map((scale) => ({ tab: 4, scale }))]

  for (const { tab, scale } of changes) {
    const shifts = new Set(pairs.map(({ given, real }) => widthOf(real, tab) - widthOf(given, tab) * scale))
    const [shift = 0] = shifts
    if (shifts.size > 1 || (scale !== 1 && shift !== 0)) continue
    const widths = replace.map((line) => (isBlank(line) ? 0 : Math.ceil(widthOf(line, tab) * scale) + shift))
    if (widths.some((width) => width < 0)) continue
    return replace.map((line, index) => {
      const width = widths[index]!
      const indent = usesTabs ? '\t'.repeat(Math.floor(width / tab)) + ' '.repeat(width % tab) : ' '.repeat(width)
      return isBlank(line) ? '' : indent + line.slice(indentOf(line).length)
    })
  }
  return undefined
}
