import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import { stopBackground } from '../../src/pipeline/background/client.ts'
import { projectRoot } from '../support/repo.ts'

/** The SDK's client on `mergeproof mcp`. `call` adds the result's `text` and its `progress` messages. */
export async function connect(repo, args = [], options = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' }, options)
  onTestFinished(async () => void (await client.close(), await stopBackground(repo)))
  await client.connect(new StdioClientTransport({ command: join(projectRoot, 'scripts/mergeproof'), args: ['mcp', '--repo', repo, ...args], env: { ...process.env, MERGEPROOF_COLD: '' } }), { timeout: 600_000 })
  async function call(name, input, { signal } = {}) {
    const progress = []
    const result = await client.callTool({ name, arguments: input }, { signal, timeout: 1_800_000, onprogress: ({ message }) => progress.push(message) })
    return { ...result, text: result.content[0].text, progress }
  }
  return { client, call }
}
