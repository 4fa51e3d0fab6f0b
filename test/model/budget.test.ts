import { afterEach, expect, test, vi } from 'vitest'
import { totalUsage } from '../../src/model/usage.ts'
import { startModelServer } from '../support/model-server.ts'
import { memoryLedger, open } from './support.ts'

const price = { input: 2, output: 10 }

afterEach(() => vi.unstubAllEnvs())

test('a reply in the ledger is not paid for again, even if the prompt has changed', async () => {
  const { url: baseUrl, requests } = await startModelServer(() => `Reply ${requests.length}`)
  const { ask, ledger } = await open({ baseUrl })
  await ask({ call: 10 })
  await ask()
  const resumed = await open({ baseUrl }, ledger)
  expect(await resumed.ask({ parts: ['Other'] })).toBe('Reply 2')
  expect(requests).toHaveLength(2)
})

test('the limit shrinks to the cap, and no call is made below the floor', async () => {
  const { url: baseUrl, requests } = await startModelServer(({ body }) => ({ text: 'Done', usage: { input: 5, output: body.max_tokens } }))
  const { ask, ledger } = await open({ baseUrl, price, maxCostUsd: 0.05 })
  await ask()
  await expect(ask({ call: 2 })).rejects.toMatchObject({ reason: 'budget', message: expect.stringContaining('--max-cost') })
  expect(requests).toHaveLength(1)
  expect(totalUsage(ledger.charges()).costUsd).toBeCloseTo(0.05, 3)
  expect(totalUsage(ledger.charges()).costUsd).toBeLessThanOrEqual(0.05)
})

test('three roles with long prompts are in flight at once under the default cap', async () => {
  const all = Promise.withResolvers()
  const { url: baseUrl, requests } = await startModelServer(() => {
    if (requests.length === 3) all.resolve('Done')
    return all.promise
  })
  const { ask } = await open({ baseUrl, price })
  const replies = ['backend', 'frontend', 'tester'].map((role) => ask({ role, parts: ['word '.repeat(10_000)] }))
  expect(await Promise.all(replies)).toEqual(['Done', 'Done', 'Done'])
})

test('concurrent calls wait for each other, and never hold more than the cap', async () => {
  const ledger = memoryLedger()
  const held = []
  const { url: baseUrl } = await startModelServer(() => {
    held.push(totalUsage(ledger.charges()).costUsd)
    return 'Done'
  })
  const { ask } = await open({ baseUrl, price, maxCostUsd: 0.09 }, ledger)
  await Promise.all(['backend', 'frontend', 'tester'].map((role) => ask({ role })))
  expect(held).toHaveLength(3)
  for (const cost of held) expect(cost).toBeCloseTo(0.08, 2)
})

test('the signal ends a hung call, whose reservation still counts after a resume', async () => {
  const controller = new AbortController()
  const { url: baseUrl } = await startModelServer(() => new Promise(() => controller.abort(new Error('Stopped'))))
  const settings = { baseUrl, price, maxCostUsd: 0.09 }
  const { ask, ledger } = await open(settings)
  await expect(ask({ signal: controller.signal })).rejects.toThrow('Stopped')
  await expect((await open(settings, ledger)).ask()).rejects.toMatchObject({ reason: 'budget' })
})

test('an unknown price is capped by tokens, which are counted when the server does not', async () => {
  const { url: baseUrl } = await startModelServer(() => 'word '.repeat(1000))
  const { ask, ledger, notices } = await open({ baseUrl, maxTokens: 3000 })
  await ask()
  expect(totalUsage(ledger.charges())).toMatchObject({ costUsd: null, outputTokens: 1001 })
  expect(notices).toEqual([expect.stringContaining('--price')])
  await expect(ask({ call: 2 })).rejects.toMatchObject({ reason: 'budget', message: expect.stringContaining('--max-tokens') })
  await expect((await open({ baseUrl, maxCostUsd: 0 })).ask()).rejects.toMatchObject({ reason: 'budget' })
})

test('a server that has stopped costs nothing', async () => {
  const { url: baseUrl, close } = await startModelServer(() => 'Done')
  const { ask, ledger } = await open({ baseUrl, price })
  close()
  await expect(ask()).rejects.toThrow(/4 attempts.*cannot be reached/)
  expect(totalUsage(ledger.charges()).costUsd).toBe(0)
})

test("each role has its own model, and a vendor's key is not sent to a local server", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'key-4f9a7c21e0')
  vi.stubEnv('MERGEPROOF_API_KEY', '')
  const { url: baseUrl, requests } = await startModelServer(({ body }) => body.model)
  const { ask } = await open({ baseUrl, roleModels: { tester: 'local/org/other' } })
  expect([await ask(), await ask({ role: 'tester' })]).toEqual(['m', 'org/other'])
  expect(requests[0].headers.authorization).toBeUndefined()
})
