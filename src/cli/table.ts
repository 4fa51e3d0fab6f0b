import { stripVTControlCharacters, styleText } from 'node:util'

/** Aligned columns under a dim header. Cells may be coloured. */
export function textTable(header: string[], rows: string[][]): string {
  const length = (cell = '') => stripVTControlCharacters(cell).length
  const widths = header.map((title, column) => rows.reduce((most, row) => Math.max(most, length(row[column])), title.length))
  const line = (cells: string[]) => cells.map((cell, column) => cell + ' '.repeat(widths[column]! - length(cell))).join('  ').trimEnd()
  return [styleText('dim', line(header)), ...rows.map(line)].join('\n')
}
