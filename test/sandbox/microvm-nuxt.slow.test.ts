import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { createRepo, writeFiles } from '../support/repo.ts'
import { skipsQemu } from './support.ts'

const from = 'examples/teamspace'
const edited = (path, old, text) => ({ [path]: readFileSync(`${from}/${path}`, 'utf8').replace(old, text) })

/** A snapshot's clock is two hours behind, and so is any seed that it still has. */
const needsFreshSeed = `import { statSync } from 'node:fs'

export default defineEventHandler(() => {
  if (Date.now() - statSync('seeded').mtimeMs > 3_600_000) throw new Error('The seed is old.')
})
`

test.skipIf(skipsQemu)("clones of the example's four workers pass a sound change and fail a faulty one", { timeout: 3 * 3_600_000 }, async () => {
  const files = { 'README.md': randomUUID(), 'server/middleware/fresh.ts': needsFreshSeed, ...edited('mergeproof.yaml', 'seed:\n', 'seed:\n  - touch seeded\n') }
  const cwd = createRepo({ from, files })
  async function verify(edits) {
    writeFiles(cwd, edits)
    const { json, stderr } = await cli(['verify', '--quick', '--cold', '--sandbox', 'qemu', '--json'], { cwd })
    expect(stderr).not.toMatch(/No warm snapshot|failed in a clone/)
    return { statuses: json.gates.slice(1).map(({ status }) => status), server: json.gates.at(-1).summary.split(',')[0], heated: stderr.match(/to take their snapshot/g)?.length ?? 0 }
  }
  const [passed, failed] = ['passed', 'failed'].map((status) => Array(4).fill(status))
  const format = (text) => edited('app/utils/format.ts', '.toUpperCase()', text)
  expect(await verify(format('.toUpperCase().trim()'))).toEqual({ statuses: passed, server: 'Dev server', heated: 4 })
  expect(await verify(format('.trim().toUpperCase()'))).toEqual({ statuses: passed, server: 'Dev server', heated: 0 })
  expect(await verify(format('.toUpper(1 as any)'))).toMatchObject({ statuses: failed, heated: 0 })
})
