// Times the dashboard's API over 10,000 made-up runs in SQLite: node bench/dashboard.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { withLocalStore } from '../src/pipeline/journal.ts'
import { serveLocally } from '../src/server/local.ts'
import { openLocalControl } from '../src/service/local-control.ts'
import { seedRuns } from '../test/web/seed.ts'

const runs = 10_000
const samples = 21

const home = (process.env.MERGEPROOF_HOME = mkdtempSync(join(tmpdir(), 'mergeproof-')))
await seedRuns(home, runs)
await withLocalStore(async (store) => {
  const settings = () => {
    throw new Error('The benchmark starts no run.')
  }
  const { url, close } = await serveLocally(openLocalControl({ store, repositories: [], settings, onError: console.error }), { port: 0, onError: console.error })
  const [origin, token] = url.split('#token=')
  async function time(path: string): Promise<number> {
    const started = performance.now()
    const response = await fetch(`${origin}api/${path}`, { headers: { authorization: `Bearer ${token}` } })
    if (!response.ok) throw new Error(await response.text())
    await response.json()
    return performance.now() - started
  }
  await time('repositories')
  console.log(`${'reading every run'.padEnd(40)}${(await time('history')).toFixed(0)} ms`)
  for (const path of ['history', 'history?search=ticket+99&status=shipped', 'stats']) {
    const times = []
    for (let sample = 0; sample < samples; sample++) times.push(await time(path))
    console.log(`${path.padEnd(40)}${times.toSorted((a, b) => a - b)[samples >> 1]!.toFixed(0)} ms (median of ${samples})`)
  }
  await close()
})
rmSync(home, { recursive: true })
