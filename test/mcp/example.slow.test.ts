import { expect, it } from 'vitest'
import { patch } from '../pipeline/shop.ts'
import { createRepo } from '../support/repo.ts'
import { connect } from './support.ts'

it("lets the SDK's client break the example, read why, mend it and pass", { timeout: 3_600_000 }, async () => {
  const { call } = await connect(createRepo({ from: 'examples/teamspace' }))
  const path = 'app/components/AppBadge.vue'
  const props = (tone) => `const { tone = '${tone}' } = defineProps<{ tone?: keyof typeof tones }>()`
  await call('apply', { edits: patch(path, props('grey'), props('pink')) })
  const broken = await call('verify', {})
  expect(broken.structuredContent, broken.text).toMatchObject({ ok: false, gates: { types: 'failed' } })
  expect(broken.text).toMatch(/AppBadge.vue:\d+:\d+ \[types/)

  await call('apply', { edits: patch(path, props('pink'), props('blue')) })
  const mended = await call('verify', {})
  expect(mended.structuredContent, mended.text).toMatchObject({ ok: true, changedFiles: 1, gates: { lint: 'passed', types: 'passed', tests: 'passed', render: 'passed' } })
})
