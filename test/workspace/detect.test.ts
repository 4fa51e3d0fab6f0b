import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readConfig } from '../../src/core/config.ts'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { init } from '../../src/pipeline/init.ts'
import { detectProject } from '../../src/toolchains/detect.ts'
import { createRepo } from '../support/repo.ts'
import { asFiles } from './support.ts'

function detect(files, prefix = '') {
  const tree = withChanges(emptyTree, toChanges(asFiles(files)))
  return detectProject(tree, readConfig(tree), prefix)
}

const nuxt = { dependencies: { nuxt: '^4' } }
const monorepo = {
  'package.json': {},
  'pnpm-workspace.yaml': 'packages: [apps/*, docs]\ncatalog: { nuxt: ^4.1.0 }',
  'apps/base/package.json': { dependencies: { nuxt: 'catalog:' } },
  'apps/base/nuxt.config.ts': '',
  'apps/shop/package.json': {},
  'apps/shop/nuxt.config.ts': "export default { extends: ['../base'] }",
  'apps/shop/app/app.vue': '',
  'apps/admin/package.json': {},
  'apps/admin/nuxt.config.ts': '',
  'docs/nuxt.config.ts': '',
}

test.each([
  ['a Nuxt app with no config file', { 'package.json': nuxt, 'app/app.vue': '' }, 'nuxt', ''],
  ['a Nuxt root in src/', { 'package.json': nuxt, 'src/nuxt.config.ts': '' }, 'nuxt', 'src'],
  ['a Vite app with a Nuxt site in docs/', { 'package.json': {}, 'vite.config.ts': '', 'index.html': '', 'docs/nuxt.config.ts': '' }, 'vite', ''],
  ['a library with a Vite config and a playground', { 'package.json': {}, 'vite.config.ts': '', 'playground/nuxt.config.ts': '' }, 'typescript', ''],
  ['the largest app of a monorepo', monorepo, 'nuxt', 'apps/shop'],
  ['the app that the config names', { ...monorepo, 'mergeproof.yaml': 'root: ./docs/' }, 'nuxt', 'docs'],
])('finds %s', (_, files, toolchain, root) => {
  expect(detect(files)).toMatchObject({ toolchain, root })
})

test("--repo chooses the app, a layer lends its dependencies, and a root that is not there is refused", () => {
  expect(detect(monorepo, 'apps/admin')).toMatchObject({ root: 'apps/admin', packageManager: { name: 'pnpm', dir: '' } })
  expect(detect(monorepo).dependencies).toEqual({ nuxt: '^4.1.0' })
  expect(() => detect({ ...monorepo, 'mergeproof.yaml': 'root: ../other' })).toThrow('no such folder')
})

test.each([
  [{}, { name: 'npm' }],
  [{ 'package-lock.json': '', 'pnpm-lock.yaml': '' }, { name: 'pnpm', lockfile: 'pnpm-lock.yaml' }],
  [{ 'bun.lockb': '' }, { name: 'bun', lockfile: 'bun.lockb' }],
  [{ 'package.json': { packageManager: 'yarn@3.8.0+sha1.abc' }, 'pnpm-lock.yaml': '', 'yarn.lock': '' }, { name: 'yarn', version: '3.8.0', lockfile: 'yarn.lock' }],
])('chooses the package manager of %j', (files, manager) => {
  expect(detect({ 'package.json': {}, ...files }).packageManager).toEqual({ dir: '', ...manager })
})

test('init proposes dummy variables and a URL for each dynamic route, and never overwrites', async () => {
  const repo = createRepo({
    files: asFiles({
      'package.json': nuxt,
      '.env': 'STRIPE_KEY=real',
      'server/pay.ts': 'export const key = process.env.STRIPE_KEY!\nexport const debug = process.env.DEBUG ?? ""',
      'pages/index.vue': '<template><NuxtLink to="/shops/acme" /></template>',
      'pages/shops/[slug].vue': '',
      'pages/orders/[id].vue': '',
    }),
  })
  const { config } = await init({ repo, write: true })
  expect(config.env).toEqual({ STRIPE_KEY: expect.stringContaining('dummy') })
  expect(config.urls?.toSorted()).toEqual(['/orders/1', '/shops/acme'])
  expect(readConfig(withChanges(emptyTree, toChanges({ 'mergeproof.yaml': readFileSync(join(repo, 'mergeproof.yaml'), 'utf8') })))).toMatchObject(config)
  await expect(init({ repo, write: true })).rejects.toThrow('was left alone')
})

test('init writes nothing for an ordinary project', async () => {
  expect(await init({ repo: createRepo({ files: asFiles({ 'package.json': nuxt, 'app.vue': '' }) }), write: true })).toMatchObject({ config: {}, written: false })
})
