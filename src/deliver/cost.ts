import { formatCost, formatCount } from '../core/format.ts'
import type { Usage } from '../model/types.ts'
import { table } from '../core/markdown.ts'
import type { RunFacts } from './types.ts'

export function costTable({ usage, usageByRole }: RunFacts): string {
  const rows: [string, Usage][] = [...Object.entries(usageByRole), ['**total**', usage]]
  return table(
    ['Role', 'Tokens in', 'Tokens out', 'Cost'],
    rows.map(([role, { inputTokens, outputTokens, costUsd }]) => [role, formatCount(inputTokens), formatCount(outputTokens), formatCost(costUsd)]),
  )
}
