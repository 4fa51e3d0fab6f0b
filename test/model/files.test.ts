import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { totalUsage } from '../../src/model/usage.ts'
import { startModelServer } from '../support/model-server.ts'
import { scratch, writeFiles } from '../support/repo.ts'
import { githubToken, open } from './support.ts'

async function record(text) {
  const recordDir = join(scratch(), 'new')
  const { url: baseUrl } = await startModelServer(() => ({ text, usage: { input: 1000, output: 100 } }))
  await (await open({ baseUrl, recordDir })).ask()
  return recordDir
}

test('a replay gives the same bytes, apart from secrets, at no cost', async () => {
  const dir = await record(`\n---\r\na: é $&\n---\n${githubToken}  `)
  expect(readFileSync(join(dir, 'planner-1.md'), 'utf8')).not.toContain('Context')
  const { ask, ledger, notices } = await open({ model: `replay:${dir}` })
  expect(await ask()).toBe('\n---\r\na: é $&\n---\n[redacted:github-token]  ')
  expect(totalUsage(ledger.charges())).toEqual({ inputTokens: 1000, outputTokens: 100, cachedTokens: 0, costUsd: 0 })
  expect(notices).toEqual([])
})

test('a replay notices a changed prompt, takes --price, and reads a file saved with a BOM and CRLF', async () => {
  const dir = await record('Done')
  writeFiles(dir, { 'planner-1.md': `\uFEFF${readFileSync(join(dir, 'planner-1.md'), 'utf8').replaceAll('\n', '\r\n')}` })
  const { ask, ledger, notices } = await open({ model: `replay:${dir}`, price: { input: 2, output: 10 } })
  expect(await ask({ parts: ['Other'] })).toBe('Done')
  expect(notices).toEqual([expect.stringContaining('prompt has changed')])
  expect(totalUsage(ledger.charges()).costUsd).toBe(0.003)
})

test('a missing folder, a missing recording and a damaged one are named', async () => {
  const dir = scratch()
  writeFiles(dir, { 'tester-1.md': '---\nversion: 2\n---\n' })
  await expect(open({ model: `replay:${dir}/none` })).rejects.toMatchObject({ code: 'bad-model' })
  const { ask } = await open({ model: `replay:${dir}` })
  await expect(ask()).rejects.toMatchObject({ reason: 'model', message: expect.stringMatching(/no recording .*planner-1/) })
  await expect(ask({ role: 'tester' })).rejects.toThrow('not a version 1 recording')
})

test('an exchange sets a stale reply aside, waits for a whole one, and reuses it for the same prompt', async () => {
  const dir = scratch()
  const reply = join(dir, 'planner-1.reply.md')
  writeFiles(dir, { 'planner-1.prompt.md': 'Earlier', 'planner-1.reply.md': 'Stale' })
  const { ask, ledger, notices } = await open({ model: `exchange:${dir}` })
  const asked = ask()
  await vi.waitUntil(() => notices.some((text) => text.startsWith('Answer')), { timeout: 10_000 })
  expect(readFileSync(join(dir, 'planner-1.prompt.md'), 'utf8')).toBe('Rules\n\nContext\n\nTicket\n\nTask\n')
  expect(existsSync(reply)).toBe(false)
  appendFileSync(reply, 'First half')
  await sleep(250)
  appendFileSync(reply, ', second half')
  expect(await asked).toBe('First half, second half')
  expect(totalUsage(ledger.charges()).costUsd).toBeNull()
  expect(await (await open({ model: `exchange:${dir}` })).ask()).toBe('First half, second half')
  expect(readdirSync(dir).filter((name) => name.includes('stale'))).toHaveLength(1)
})

test('an exchange that is cancelled has spent nothing', async () => {
  const { ask, ledger } = await open({ model: `exchange:${scratch()}` })
  await expect(ask({ signal: AbortSignal.timeout(200) })).rejects.toMatchObject({ name: 'TimeoutError' })
  expect(totalUsage(ledger.charges()).outputTokens).toBe(0)
})
