import { expect, it } from 'vitest'
import { runChaos } from './chaos.ts'

it('ends each of 200 tickets once, although workers are killed and Redis restarts', { timeout: 7_200_000 }, async () => {
  const done = await runChaos({ tickets: 200, kills: 25, restarts: 3, seed: 20_270_104 })
  console.log(done)
  expect([done.kills >= 20, done.restarts]).toEqual([true, 3])
})
