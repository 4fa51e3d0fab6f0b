import { randomUUID } from 'node:crypto'
import { globSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cacheDir } from '../../src/core/home.ts'
import { cli } from '../support/cli.ts'
import { createRepo, writeFiles } from '../support/repo.ts'
import { library, libraryFile } from '../support/verifier.ts'
import { skipsQemu, useSmallGuest } from './support.ts'

useSmallGuest()
process.env.MERGEPROOF_VM_MEMORY_MB = '2048'

test.skipIf(skipsQemu)('ESLint, TypeScript and Vitest are heated once for two processes, and their clones then pass a sound change and fail a faulty one', { timeout: 1_800_000 }, async () => {
  const files = { 'README.md': randomUUID() }
  const [repo, twin] = [createRepo({ from: library, files }), createRepo({ from: library, files })]
  const edited = (from, to) => ({ 'src/price.ts': libraryFile('src/price.ts').replace(from, to) })
  async function verify(cwd, edits, level = ['--quick']) {
    writeFiles(cwd, edits)
    const { json, stderr } = await cli(['verify', ...level, '--sandbox', 'qemu', '--json'], { cwd })
    expect(stderr).not.toMatch(/No warm snapshot|failed in a clone/)
    const statuses = Object.fromEntries(json.gates.map(({ name, status }) => [name, status]))
    return { ...statuses, heated: stderr.match(/to take their snapshot/g)?.length ?? 0 }
  }
  const sound = edited('line.cents * line.quantity', 'line.quantity * line.cents')
  const [passed, failed] = ['passed', 'failed'].map((status) => ({ lint: status, types: status, tests: status }))

  const saved = () => new Set(globSync('*/state', { cwd: cacheDir('vm-warm') }))
  const older = saved()
  const both = await Promise.all([verify(repo, sound), verify(twin, sound)])
  expect(both).toMatchObject([passed, passed])
  expect(both[0].heated + both[1].heated).toBe(3)
  expect(saved().difference(older).size).toBe(3)
  const faulty = edited('  return lines', "  let sign: string = 1\n  if (sign == '') return 0\n  return 1 + lines")
  expect(await verify(repo, faulty)).toMatchObject({ ...failed, heated: 0 })
  expect(await verify(repo, sound)).toMatchObject({ ...passed, heated: 0 })
  expect(await verify(repo, faulty, [])).toMatchObject({ ...failed, heated: 0 })
})
