import { expect, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { createRepo, writeFiles } from '../support/repo.ts'
import { asFiles } from './support.ts'

async function verify(repo, edits) {
  writeFiles(repo, edits)
  const { json } = await cli(['verify', '--repo', repo, '--json'])
  const statuses = Object.fromEntries(json.gates.map(({ name, status }) => [name, status]))
  return { ...json, statuses, found: json.diagnostics.map(({ gate, code, path }) => `${gate} ${code} ${path}`) }
}

const page = (script, text) => `<script setup lang="ts">\n${script}\n</script>\n\n<template>\n  <p>${text}</p>\n</template>\n`

test('a bare Nuxt app with a layer, and no lockfile, tests, linter or type checker', async () => {
  const repo = createRepo({
    files: asFiles({
      'package.json': { type: 'module', dependencies: { nuxt: '^4' }, scripts: { postinstall: 'nuxt prepare' } },
      'nuxt.config.ts': 'export default defineNuxtConfig({})\n',
      'app/app.vue': '<template>\n  <Greeting />\n</template>\n',
      'layers/ui/nuxt.config.ts': 'export default defineNuxtConfig({})\n',
      'layers/ui/app/components/Greeting.vue': page("const name = 'you'", 'Hello {{ name }}'),
    }),
  })
  const path = 'layers/ui/app/components/Greeting.vue'
  const sound = await verify(repo, { [path]: page('const name = useRoute().path', 'Hi {{ name }}') })
  expect(sound).toMatchObject({ diagnostics: [], statuses: { lint: 'not-applicable', types: 'passed', tests: 'not-applicable', render: 'passed' }, ok: true })
  const faulty = await verify(repo, { [path]: page("const name: number = import.meta.server ? 'server' : 1", 'Hi {{ name }}') })
  expect(faulty.found).toEqual([`types TS2322 ${path}`, `render hydration ${path}`])
})

test('a Vite app whose user lives in localStorage, and whose old error stays old when the bundler renames things', async () => {
  const main = (extra) => `import { createApp } from 'vue'\nimport App from './App.vue'\nimport './boot.js'\ncreateApp(App).mount('#app')\n${extra}`
  const repo = createRepo({
    files: asFiles({
      'package.json': { type: 'module', dependencies: { vue: '^3', vite: '^7', '@vitejs/plugin-vue': '^6' } },
      'mergeproof.yaml': 'users: { me: { storage: { user: { name: Ada } } } }',
      'vite.config.js': "import vue from '@vitejs/plugin-vue'\nexport default { plugins: [vue()] }\n",
      'index.html': '<div id="app"></div><script type="module" src="/src/main.js"></script>',
      'src/main.js': main(''),
      'src/boot.js': "const load = () => JSON.parse('{}')\nsetTimeout(() => load().then(load))\n",
      'src/App.vue': page("const user = JSON.parse(localStorage.getItem('user') ?? 'null')", '{{ user.name }}'),
    }),
  })
  const verdict = await verify(repo, { 'src/main.js': main('const load = () => console.log(load)\nsetTimeout(load)\n') })
  expect(verdict).toMatchObject({ diagnostics: [], statuses: { render: 'passed' }, ok: true })
  expect(verdict.reported.map(({ message }) => message)).toEqual([expect.stringContaining('load$1(...).then is not a function')])
  expect((await cli(['doctor', '--repo', repo])).stdout).toMatch(/render +runs/)
})
