import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { backgroundAtRest } from '../../src/pipeline/background/client.ts'
import { openShop, patch, ticket } from '../pipeline/shop.ts'
import { createRepo } from '../support/repo.ts'
import { connect } from './support.ts'

it.each(['legacy', 'auto'])('explores and edits the example for a client that negotiates as %s', async (mode) => {
  const repo = createRepo({ from: 'examples/teamspace' })
  const { client, call } = await connect(repo, [], { versionNegotiation: { mode } })
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['context', 'symbol', 'apply', 'verify', 'run'])
  expect((await call('context', { ticket: 'Toasts should be dismissed after a while' })).text).toContain('export function useToasts')
  expect((await call('symbol', { name: 'useToasts' })).text).toMatch(/at app\/composables\/useToasts.ts:\d+.*Used by:.*MemberTable.vue:\d+.*MemberTable.test.ts.*Pages/s)
  expect((await call('symbol', { name: 'app-badge' })).text).toMatch(/AppBadge.vue.*Used by:.*TaskTable.vue/s)
  expect(await call('symbol', { name: 'nowhere' })).toMatchObject({ isError: true, structuredContent: { error: { code: 'no-such-symbol' } } })

  const path = 'app/utils/format.ts'
  const applied = await Promise.all([["'en-US'", "'en-GB'"], ['slice(0, 2)', 'slice(0, 3)']].map(([search, replace]) => {
    const line = readFileSync(join(repo, path), 'utf8').split('\n').find((text) => text.includes(search))
    return call('apply', { edits: patch(path, line, line.replace(search, replace)) })
  }))
  expect(applied).toMatchObject([{ isError: false }, { structuredContent: { ok: true, files: [{ path, action: 'edit' }] } }])
  expect(readFileSync(join(repo, path), 'utf8')).toMatch(/en-GB.*slice\(0, 3\)/s)
  expect(await call('apply', { edits: patch(path, 'no such line', '') })).toMatchObject({ isError: true, structuredContent: { errors: [{ code: 'no-match' }] } })
  expect(await call('verify', { waive: ['types'] })).toMatchObject({ isError: true, text: expect.stringContaining('waive') })
})

it('verifies with progress, and ends a run when the call is cancelled or the client leaves', async () => {
  const asked = [Promise.withResolvers(), Promise.withResolvers()]
  const shop = await openShop({ planner: [JSON.stringify({ questions: ['Which coupons?'] }), ...asked.map(({ resolve }) => () => (resolve(), new Promise(() => {})))] })
  const { client, call } = await connect(shop.repo, shop.model)
  await call('apply', { edits: patch('src/label.ts', 'export function label(cents: number): string {', 'export function label(cents: number): number {') })
  const verdict = await call('verify', {})
  expect(verdict).toMatchObject({ isError: true, structuredContent: { ok: false, gates: { types: 'failed' } } })
  expect(verdict.text).toMatch(/src\/label.ts:2:\d+ \[types TS2322]/)
  expect(verdict.progress).toContain('types: failed')
  expect(await backgroundAtRest(shop.repo), "the command line's warm workers").toBeGreaterThan(0)

  const rejected = await call('run', { ticket })
  expect(rejected.structuredContent).toMatchObject({ ok: false, status: 'rejected', questions: ['Which coupons?'] })
  expect(rejected.progress).toContain('map: started')

  const statuses = async () => (await shop.command('runs')).json.map(({ status }) => status)
  const controller = new AbortController()
  void asked[0].promise.then(() => controller.abort())
  await expect(call('run', { ticket }, controller)).rejects.toThrow(/abort/i)
  await expect.poll(statuses, { timeout: 120_000 }).toEqual(['cancelled', 'rejected'])

  void asked[1].promise.then(() => client.close())
  await expect(call('run', { ticket })).rejects.toThrow(/closed/i)
  await expect.poll(statuses, { timeout: 120_000 }).toEqual(['cancelled', 'cancelled', 'rejected'])
})
