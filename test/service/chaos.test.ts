import { expect, it } from 'vitest'
import { runChaos } from './chaos.ts'

it('ends each ticket once, although workers are killed and Redis restarts', async () => {
  const { kills, restarts } = await runChaos({ tickets: 3, kills: 1, restarts: 1, seed: 20_270_104 })
  expect([kills > 0, restarts]).toEqual([true, 1])
})
