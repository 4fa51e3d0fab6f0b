import { expect, test } from 'vitest'
import { openVerifier } from '../support/verifier.ts'

test('an app with a NuxtHub that insists on Cloudflare is built for Node, and its faults show', async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'nuxt': '^3', '@nuxthub/core': '^0.8' } }),
    'nuxt.config.ts': "export default defineNuxtConfig({ modules: ['@nuxthub/core'] })\n",
    'app.vue': '<template><p>Hello</p></template>\n',
  }
  const { check } = await openVerifier({ from: '', files })
  const { diagnostics } = await check({ 'app.vue': '<template><p>{{ Math.random() }}</p></template>\n' }, { level: 'full' })
  expect(diagnostics).toContainEqual(expect.objectContaining({ gate: 'render', code: expect.stringContaining('hydration') }))
})
