import { textTable } from '../../src/cli/table.ts'
import type { Case } from './case.ts'
import { plainScripts } from './plain.ts'
import type { Columns } from './results.ts'

export type Row = Case & Partial<Columns>

/** Each figure is out of the cases that have a result, so a partial run shows as one. */
export function tableOf(rows: Row[]): string {
  const { faults = [], sound = [] } = Object.groupBy(rows, ({ fault }) => (fault ? 'faults' : 'sound'))
  const groups = [...Map.groupBy(faults, ({ fault }) => fault!.gate), ['all faults', faults], ['sound', sound]] satisfies [string, Row[]][]
  const lines = groups.map(([name, cases]) => {
    const count = (test: (row: Row) => unknown) => String(cases.filter(test).length)
    return [
      name,
      String(cases.length),
      `${count(({ verify }) => verify?.verdict === 'right')} of ${count(({ verify }) => verify)}`,
      count(({ verify }) => verify?.level === 'full'),
      count(({ verify }) => verify?.together === 1),
      count(({ verify }) => verify?.gates === 'all'),
      `${count(({ plain }) => plain?.caughtBy)} of ${count(({ plain }) => plain)}`,
      ...plainScripts.map((script) => count(({ plain }) => plain?.caughtBy === script)),
    ]
  })
  return textTable(['expected', 'cases', 'verify right', 'full level', 'alone', 'with all gates', 'plain CI fails', ...plainScripts], lines)
}
