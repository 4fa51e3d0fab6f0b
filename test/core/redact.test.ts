import { generateKeyPairSync } from 'node:crypto'
import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { redact } from '../../src/core/redact.ts'
import { findSecrets } from '../../src/core/secrets.ts'
import { countTokens } from '../../src/core/tokens.ts'

const noise = (length) => 'aB3dE6gH9'.repeat(20).slice(0, length)
const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' })

afterEach(() => vi.unstubAllEnvs())

test.each([
  ['anthropic-key', `sk-ant-api03-${noise(90)}`],
  ['openai-key', `sk-proj-${noise(90)}`],
  ['google-key', `AIza${noise(35)}`],
  ['aws-key', `AKIA${noise(16).toUpperCase()}`],
  ['github-token', `ghp_${noise(36)}`],
  ['stripe-key', `sk_live_${noise(24)}`],
  ['jwt', `eyJ${noise(20)}.eyJ${noise(20)}.${noise(43)}`],
])('hides %s in code, JSON, diffs and coloured logs', (kind, secret) => {
  for (const before of ["key = '", 'line\\n', '-', '\x1b[31m']) expect(redact(`${before}${secret}'`)).toBe(`${before}[redacted:${kind}]'`)
})

test('hides a private key however it is written, and keeps the line count', () => {
  for (const text of [pem, pem.replaceAll('\n', '\r\n'), JSON.stringify(pem), pem.replaceAll(/^/gm, '// '), pem.slice(0, 150)]) {
    for (const line of pem.split('\n').slice(1, 3)) expect(redact(text)).not.toContain(line.slice(0, 20))
    expect(redact(text).split('\n')).toHaveLength(text.split('\n').length)
  }
})

test("hides passwords in URLs and the values of this process's secret variables", () => {
  vi.stubEnv('DEPLOY_TOKEN', 'a.b*c(9)-long')
  expect(redact('postgres://app:h8Kd2@db.acme.io/x a.b*c(9)-long')).toBe('postgres://app:[redacted:url-password]@db.acme.io/x [redacted:variable]')
})

test.each([
  'password: z.string()',
  "login({ password: 'correct-horse-42', token: 'test-token' })",
  'postgres://app:s3cret@localhost:5432/app https://user:${password}@acme.io',
  "pem.startsWith('-----BEGIN PRIVATE KEY-----')",
  'class="task-list-item-with-a-very-long-name" AKIAIOSFODNN7EXAMPLE',
])('leaves %s alone', (text) => {
  vi.stubEnv('DB_PASSWORD', 'password')
  expect(redact(text)).toBe(text)
})

test('keeps the line count, and leaves nothing to find', async () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('\n', '\r\n', ' ', pem, `ghp_${noise(36)}`))
  const holds = (pieces) => {
    const text = pieces.join('')
    expect(redact(text).split('\n')).toHaveLength(text.split('\n').length)
    expect(findSecrets(redact(text))).toEqual([])
  }
  await fc.assert(fc.property(fc.array(piece), holds), { seed: 1 })
})

test.each(['a', ' ', 'eyJ', 'sk-', '://a:', '-----BEGIN PRIVATE KEY-----', '<|endoftext|>'])('copes with a long run of %j', (unit) => {
  const text = unit.repeat(300_000 / unit.length)
  expect(redact(text) === text).toBe(true)
  expect(countTokens(text)).toBeGreaterThan(1000)
})

test.each(['ghp_', 'sk-proj-', '-----BEGIN PRIVATE KEY-----'])('copes with a huge word after %s', (prefix) => {
  expect(findSecrets(prefix + 'aB3'.repeat(4_000_000))).toHaveLength(1)
})
