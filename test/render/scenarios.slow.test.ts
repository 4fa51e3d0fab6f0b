import { expect, test } from 'vitest'
import { scenarioSchema } from '../../src/core/scenario.ts'
import { openVerifier } from '../support/verifier.ts'

const main = `import { createApp, h } from 'vue'
import { createRouter, createWebHashHistory, RouterView } from 'vue-router'

const routes = ['/', '/orders'].map((path) => ({ path, component: { render: () => h('h1', \`At \${path}.\`) } }))
createApp(() => h(RouterView)).use(createRouter({ history: createWebHashHistory(), routes })).mount('#app')
fetch('https://api.example.com/v1/me?all').then(({ status }) => (document.title = status), () => {})
`

test('a scenario may write a hash route with its hash or without, and intercept a remote API by its path', async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'vite': '^7', 'vue': '^3', 'vue-router': '^4' } }),
    'index.html': '<div id="app"></div><script type="module" src="/main.js"></script>\n',
    'main.js': main,
  }
  const { verifier } = await openVerifier({ from: '', files })
  const scenarios = [['/#/orders', '/orders'], ['/orders', '/#/orders'], ['/#/orders', '/#/']].map(([visit, expectUrl]) =>
    scenarioSchema.parse({ criterion: 'C1', title: `${visit} ${expectUrl}`, steps: [{ visit }, { expect: { text: 'At /orders.' } }, { expectUrl }] }),
  )
  const remote = scenarioSchema.parse({
    criterion: 'C1',
    title: 'remote',
    upstreams: [{ url: 'https://api.example.com/**', method: 'GET', json: {} }],
    steps: [{ visit: '/' }, { expectTitle: '200' }, { intercept: '/v1/me', method: 'GET', status: 401 }, { visit: '/' }, { expectTitle: '401' }],
  })
  const passed = { status: 'passed' }
  expect(await verifier.runScenarios([], [...scenarios, remote])).toMatchObject([passed, passed, { status: 'failed', message: expect.stringContaining('Step 3') }, passed])
})
