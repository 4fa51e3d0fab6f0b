import { expect, onTestFinished, test } from 'vitest'
import { openBase } from '../../src/pipeline/base.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { serveInPlace } from '../../src/toolchains/nuxt/dev-worker.ts'
import { toResident } from '../../src/toolchains/resident.ts'
import { prepareEnvironment } from '../../src/workspace/environment.ts'
import { createRepo } from '../support/repo.ts'
import { changesOf } from '../support/verifier.ts'

const route = 'server/api/count.get.ts'
const guard = 'server/api/_guard.ts'
/** `loads` tells a swap, after which the bundled route has loaded too, from a new bundle. */
const answering = (word, above = '') => `import guard from './_guard'\n${above}\nglobalThis.loads = (globalThis.loads ?? 0) + 1\nexport default guard(() => [${word}, nextCount(), globalThis.loads].join(' '))\n`
const guarding = (mark) => `export default (answer) => defineEventHandler(() => answer() + '${mark}')\n`
const counter = (step) => `let count = 0\nexport const nextCount = () => (count += ${step})\n`

test('an edited route runs on the last bundle in a new server, unless the bundle could then speak for it', async () => {
  const base = await openBase(createRepo({ from: 'examples/teamspace', files: { [route]: answering("'base'"), [guard]: guarding(''), 'server/utils/count.ts': counter(1) } }))
  const environment = await prepareEnvironment({ ...base, sandbox: await selectSandbox() })
  const box = toResident(await environment.openBox(), [])
  onTestFinished(() => box.close())
  async function answerTo(edits) {
    await box.write(changesOf(edits))
    const { app } = await serveInPlace(box, { seed: [], upstreams: [], layout: '', components: [], names: [] })
    return (await box.inner.exec(['node', '-e', `fetch('${app.origin}/api/count').then(async (reply) => console.log(reply.ok ? await reply.text() : reply.status))`])).stdout.trim()
  }
  expect(await answerTo({})).toBe('base 1 1')
  expect(await answerTo({})).toBe('base 2 1')
  expect(await answerTo({ [route]: answering("'edited'") })).toBe('edited 1 2')
  expect(await answerTo({ [route]: answering('typeof eq', "import { eq } from 'drizzle-orm'") })).toBe('function 1 2')
  expect(await answerTo({ [route]: answering('missing') })).toBe('500')

  expect(await answerTo({ [route]: answering('sep', "import { sep } from 'node:path'") })).toBe('/ 1 1')
  expect(await answerTo({ [route]: answering('globalThis.word', "globalThis.word = 'set'") })).toBe('set 1 1')
  expect(await answerTo({ [route]: answering('globalThis.word') })).toBe('1 1')
  expect(await answerTo({ [route]: answering("'again'") })).toBe('again 1 2')
  expect(await answerTo({ [guard]: guarding('!') })).toBe('again 1 1!')
  expect(await answerTo({ 'server/utils/count.ts': counter(10) })).toBe('again 10 1!')
})
