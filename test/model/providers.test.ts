import { beforeEach, describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { planDraftSchema } from '../../src/core/plan.ts'
import { totalUsage } from '../../src/model/usage.ts'
import { chatFormat, startModelServer } from '../support/model-server.ts'
import { githubToken, open } from './support.ts'

const key = 'key-4f9a7c21e0'
const none = { input: 1, output: 1, cached: 0 }

const vendors = [
  {
    model: 'anthropic/claude-sonnet-5-5',
    path: '/v1/messages',
    limit: (body) => body.max_tokens,
    schema: (body) => body.output_config.format.schema,
    marks: 3,
    format: {
      write: ({ text, cutOff, usage = none }) => ({
        type: 'message',
        content: [{ type: 'text', text }],
        stop_reason: cutOff ? 'max_tokens' : 'end_turn',
        usage: { input_tokens: usage.input - usage.cached, cache_read_input_tokens: usage.cached, output_tokens: usage.output },
      }),
      error: (error) => ({ type: 'error', error }),
    },
  },
  {
    model: 'openai/gpt-6.1-sol',
    path: '/v1/responses',
    limit: (body) => body.max_output_tokens,
    schema: (body) => body.text.format.strict && body.text.format.schema,
    marks: 3,
    format: {
      write: ({ text, cutOff, usage = none }) => ({
        output: [{ type: 'message', role: 'assistant', id: 'msg_1', content: [{ type: 'output_text', text, annotations: [] }] }],
        incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
        usage: { input_tokens: usage.input, input_tokens_details: { cached_tokens: usage.cached }, output_tokens: usage.output },
      }),
    },
  },
  {
    model: 'google/gemini-3.8-flash',
    path: '/v1/models/gemini-3.8-flash:generateContent',
    limit: (body) => body.generationConfig.maxOutputTokens,
    schema: (body) => body.generationConfig.responseJsonSchema,
    marks: 0,
    format: {
      write: ({ text, cutOff, usage = none }) => ({
        candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }],
        usageMetadata: { promptTokenCount: usage.input, cachedContentTokenCount: usage.cached, candidatesTokenCount: usage.output },
      }),
      error: ({ message }, code) => ({ error: { code, message, status: 'FAILED' } }),
    },
  },
  { model: 'local/m', path: '/v1/chat/completions', limit: (body) => body.max_tokens, schema: (body) => body.response_format.json_schema.schema, marks: 0 },
]

const nodesOf = (node) => (node && typeof node === 'object' ? [node, ...Object.values(node).flatMap(nodesOf)] : [])

beforeEach(() => {
  for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'MERGEPROOF_API_KEY']) vi.stubEnv(name, key)
  return () => vi.unstubAllEnvs()
})

describe.each(vendors)('$model', (vendor) => {
  /** Gives the answers in turn, and the last for ever. */
  async function serve(...answers) {
    const server = await startModelServer(() => (answers.length > 1 ? answers.shift() : answers[0]), { ...chatFormat, read: () => ({}), ...vendor.format })
    return { ...server, ...(await open({ model: vendor.model, baseUrl: server.url, maxCostUsd: 1, price: { input: 2, output: 10 } })) }
  }

  test('sends a redacted prompt, stable text first, and settles at the reported usage', async () => {
    const { ask, requests, ledger } = await serve({ text: ' Done\n', usage: { input: 1000, cached: 400, output: 100 } })
    expect(await ask({ parts: ['Context', `Ticket ${githubToken}`, `Task ${key}`] })).toBe(' Done\n')
    const [{ body, headers, path }] = requests
    const sent = JSON.stringify(body)
    expect(path).toBe(vendor.path)
    expect(Object.values(headers).join()).toContain(key)
    expect(sent).toContain('Rules')
    expect(sent).toMatch(/Context.*Ticket \[redacted:github-token\].*Task \[redacted:variable\]/)
    expect(sent).not.toContain('temperature')
    expect(sent.match(/cache_control|prompt_cache_breakpoint/g) ?? []).toHaveLength(vendor.marks)
    expect(ledger.charges()).toMatchObject([{ settled: true, reply: ' Done\n', usage: { inputTokens: 1000, cachedTokens: 400, outputTokens: 100 } }])
    expect(totalUsage(ledger.charges()).costUsd).toBeGreaterThan(0.001)
    expect(totalUsage(ledger.charges()).costUsd).toBeLessThanOrEqual(0.003)
  })

  test("sends the plan's schema in strict form, and returns a reply that misses it", async () => {
    const { ask, requests } = await serve('{"plan": 7')
    expect(await ask({ schema: z.object({ plan: planDraftSchema.nullable(), question: z.string().nullable() }) })).toBe('{"plan": 7')
    const nodes = nodesOf(vendor.schema(requests[0].body))
    const objects = nodes.filter((node) => node.type === 'object')
    expect(objects.length).toBeGreaterThan(5)
    for (const node of objects) expect(node).toMatchObject({ additionalProperties: false, required: Object.keys(node.properties) })
    expect(nodes.filter((node) => ['default', 'oneOf', 'allOf', 'minLength'].some((word) => word in node))).toEqual([])
  })

  test('sends a schema that the prompt spells out only where it costs no tokens', async () => {
    const { ask, requests } = await serve('{}')
    await ask({ schema: z.object({ schemaMarker: z.string() }), spelledOut: true })
    expect(JSON.stringify(requests[0].body).includes('schemaMarker')).toBe(vendor.model.startsWith('local/'))
  })

  test('retries a 5xx and half a response; only the half stays spent', async () => {
    const { ask, ledger, notices } = await serve({ text: 'Lost', half: true }, { status: 503, headers: { 'retry-after-ms': '5' } }, 'Done')
    expect(await ask()).toBe('Done')
    expect(notices).toMatchObject([expect.stringContaining('retry 1 of 3'), expect.stringMatching(/retry 2 of 3 in 0.005 s.*503/)])
    expect(ledger.charges()).toMatchObject([{ settled: false }, { settled: true, usage: { costUsd: 0 } }, { reply: 'Done' }])
  })

  test.each([
    [{ status: 429, headers: { 'retry-after': '0' } }, 4, 'Gave up after 4 attempts'],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 1, 'wait 3600 s'],
    [{ status: 429, message: 'insufficient_quota' }, 1, 'used up'],
    [{ status: 401, message: `Bad key ${key}` }, 1, /Check \w+_API_KEY.*Bad key \[redacted/],
    [{ status: 404 }, 1, 'model is unknown'],
  ])('ends on %j at no cost', async (answer, calls, cause) => {
    const { ask, requests, ledger } = await serve(answer)
    await expect(ask()).rejects.toMatchObject({ reason: 'model', message: expect.stringMatching(cause) })
    expect(requests).toHaveLength(calls)
    expect(totalUsage(ledger.charges()).costUsd).toBe(0)
  })

  test('raises the limit once for a cut-off reply, and never returns one', async () => {
    const { ask, requests, ledger } = await serve({ text: 'Half', cutOff: true })
    await expect(ask()).rejects.toMatchObject({ reason: 'model', message: expect.stringContaining('cut off') })
    const [first, ...rest] = requests.map(({ body }) => vendor.limit(body))
    expect(rest).toEqual([first * 2])
    expect(ledger.charges().map((charge) => charge.reply)).toEqual([undefined, undefined])
  })
})
