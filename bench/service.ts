import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Hono } from 'hono'
import { Pool } from 'undici'
import { packageRoot } from '../src/core/home.ts'
import { table } from '../src/core/markdown.ts'
import { journalVersion, type RunSettings } from '../src/pipeline/entries.ts'
import { Journal } from '../src/pipeline/journal.ts'
import { listen } from '../src/server/listen.ts'
import { openStore } from '../src/service/backend.ts'
import { withTempDir } from '../src/workspace/files.ts'
import { labelled, secrets } from '../test/service/deliveries.ts'
import { startRedis } from '../test/support/redis.ts'

const deliveries = 1000
const runs = 100
const transitionsInARun = 10
const artifactBytes = 4096

function row(what: string, times: number[]): string[] {
  const sorted = times.toSorted((one, other) => one - other)
  return [what, ...[0.5, 0.99, 1].map((share) => sorted[Math.ceil(sorted.length * share) - 1]!.toFixed(2))]
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Each delivery's time as its sender sees it, against a `serve` that has just started. It has no model, so no run competes. */
function burst(forge: string, redisUrl: string, senders: number, firstTicket: number): Promise<number[]> {
  return withTempDir(async (home) => {
    writeFileSync(join(home, 'service.yaml'), JSON.stringify({ repositories: [{ url: `${forge}/acme/shop` }] }))
    const env = { ...secrets, MERGEPROOF_HOME: home, MERGEPROOF_REDIS_URL: redisUrl, GITHUB_SERVER_URL: forge }
    const server = spawn(process.execPath, [join(packageRoot, 'src/cli/main.ts'), 'serve', '--port', '0', '--config', join(home, 'service.yaml')], { env })
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(server.stderr).on('line', (line) => line.includes('"listening"') && resolve((JSON.parse(line) as { url: string }).url))
      server.on('exit', () => reject(new Error('serve did not start.')))
    })
    const pool = new Pool(url, { connections: senders })
    const waiting = Array.from({ length: deliveries }, (_, index) => labelled.github(firstTicket + index))
    const times: number[] = []
    async function send({ headers, body }: (typeof waiting)[number]) {
      const answer = await (await pool.request({ method: 'POST', path: '/webhooks/github', headers, body })).body.text()
      if (!answer.includes('"accepted"')) throw new Error(`A delivery was not accepted: ${answer}`)
    }
    try {
      await Promise.all(Array.from({ length: senders }, async () => {
        while (waiting.length > 0) times.push(await timed(() => send(waiting.pop()!)))
      }))
      return times
    } finally {
      await pool.destroy()
      server.kill()
      await once(server, 'exit')
    }
  })
}

/** The journal's own write of a transition: hashing, the new artifact, the link and the summary. */
async function transitions(redisUrl: string): Promise<number[]> {
  const store = await openStore(redisUrl)
  const settings: RunSettings = { models: { model: 'none', maxCostUsd: 0 }, sandbox: 'none', waive: [], allowedPackages: [], deadlines: {} }
  const times: number[] = []
  for (let run = 0; run < runs; run++) {
    const journal = new Journal(store)
    await journal.append({ type: 'opened', version: journalVersion, id: randomBytes(6).toString('hex'), title: '', repo: '', prefix: '', base: '', branch: '', settings, outputs: {} })
    for (let step = 0; step < transitionsInARun; step++) {
      const text = randomBytes(artifactBytes / 2).toString('hex')
      times.push(await timed(() => journal.append({ type: 'transition', state: 'repair', event: 'faulty', to: 'repair', outputs: { code: journal.keep(text) }, calls: {}, facts: {} })))
    }
  }
  await store.close()
  return times
}

const forge = await listen(new Hono(), { port: 0 })
const rows: string[][] = []
for (const fsync of ['', 'always', 'everysec']) {
  const redis = fsync ? await startRedis(['--appendfsync', fsync]) : undefined
  const store = redis ? `Redis, fsync ${fsync}` : 'SQLite'
  try {
    for (const [index, senders] of [10, 50, deliveries].entries()) {
      rows.push(row(`${store}: ${deliveries} deliveries, ${senders} at a time`, await burst(forge.url, redis?.url ?? '', senders, index * deliveries)))
    }
    if (redis) rows.push(row(`${store}: a transition`, await transitions(redis.url)))
  } finally {
    await redis?.close()
  }
}
await forge.close()
console.log(table(['', 'p50 (ms)', 'p99 (ms)', 'max (ms)'], rows))
