import { resolve } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { modelSettings } from '../../src/cli/model-flags.ts'
import { open } from './support.ts'

beforeEach(() => {
  const keys = ['ANTHROPIC', 'OPENAI', 'GEMINI', 'GOOGLE_GENERATIVE_AI'].map((name) => `${name}_API_KEY`)
  for (const name of [...keys, 'MERGEPROOF_MODEL', 'MERGEPROOF_BASE_URL']) vi.stubEnv(name, '')
  return () => vi.unstubAllEnvs()
})

test('the model comes from the flag, the variable or a key, and otherwise the user is told how to get one', () => {
  expect(() => modelSettings({})).toThrow(/ANTHROPIC_API_KEY.*local\/NAME.*exchange:DIR/s)
  vi.stubEnv('OPENAI_API_KEY', 'key-4f9a7c21e0')
  expect(modelSettings({})).toEqual({ model: 'openai/gpt-6.1-sol', maxCostUsd: 0.5 })
  vi.stubEnv('MERGEPROOF_MODEL', 'local/m')
  expect(modelSettings({}).model).toBe('local/m')
  expect(modelSettings({ 'model': 'replay:a', 'role-model': ['tester=exchange:b'], 'record': 'c', 'price': '2, 10', 'max-tokens': '9' })).toEqual({
    model: `replay:${resolve('a')}`,
    roleModels: { tester: `exchange:${resolve('b')}` },
    recordDir: resolve('c'),
    price: { input: 2, output: 10 },
    maxTokens: 9,
    maxCostUsd: 0.5,
  })
})

test.each([
  [{ model: 'gpt' }, 'names no model'],
  [{ 'role-model': ['boss=local/m'] }, 'planner'],
  [{ 'max-cost': '' }, '--max-cost'],
  [{ 'max-cost': '-1' }, '--max-cost'],
  [{ 'max-tokens': '1.5' }, '--max-tokens'],
  [{ price: '2' }, '--price'],
  [{ 'base-url': 'localhost:8080' }, '--base-url'],
  [{ 'base-url': 'http://me:pw@127.0.0.1/v1' }, 'MERGEPROOF_API_KEY'],
])('refuses %j', (values, cause) => {
  expect(() => modelSettings({ model: 'local/m', ...values })).toThrow(cause)
})

test('a missing key or address fails before any call', async () => {
  await expect(open({ model: 'anthropic/m' })).rejects.toThrow('ANTHROPIC_API_KEY')
  await expect(open({ model: 'local/m' })).rejects.toThrow('--base-url')
})
