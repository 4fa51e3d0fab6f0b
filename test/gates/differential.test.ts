import { expect, test } from 'vitest'
import { compareWarmWithCold, library, libraryMoves, seriesOf } from './differential.ts'

test('after each of a random series of edits, the warm verdict is that of a cold full proof', async () => {
  const verdicts = await compareWarmWithCold(library, await seriesOf(libraryMoves, { seed: 4, length: 6 }))
  expect(new Set(verdicts.map(({ ok }) => ok))).toEqual(new Set([true, false]))
  expect(verdicts.some(({ gates }) => gates.some(({ summary }) => summary.includes('TypeScript 7 chose')))).toBe(true)
})
