import { describe, expect, it } from 'vitest'
import { randomText } from '../../eval/verdicts/cases/places.ts'
import { codes, component, findings, manifest } from './support.ts'

const util = (code) => ({ 'app/utils/thing.ts': code })
const page = (script, markup = '<p />') => ({ 'app/pages/index.vue': component(script, markup) })
const route = (code) => ({ 'server/api/thing.ts': code })
const order = 'server/api/orders/[id].get.ts'

// Code, a faulty change, a sound one that looks like it, and what the base has beside the app.
const pairs = [
  ['undeclared-import', util("import 'lodash/get'"), util("import 'zod/v4'\nimport '#imports'\nimport '~/utils/price'\nimport 'vue'")],
  ['undeclared-import', util("await import('dayjs')"), { ...util("await import('dayjs')"), 'package.json': manifest({ devDependencies: { dayjs: '1' } }) }],
  ['undeclared-import', route("require('left-pad')"), route("require('path')")],
  ['undeclared-import', util("import { parse } from 'geojson'"), util("import type { Point } from 'geojson'")],
  ['undeclared-import', { 'package.json': manifest({ dependencies: { nuxt: '^4' } }) }, { 'package.json': manifest({ dependencies: { nuxt: '^4', zod: '^4' } }) }, util("import 'zod'")],
  ['auto-import-collision', util('export const price = 1'), { 'server/utils/thing.ts': 'export const price = 1' }],
  ['auto-import-collision', { 'shared/utils/thing.ts': 'export const price = 1' }, util('const price = 1\nexport const cost = price')],
  ['auto-import-collision', { 'app/components/cart/Row.vue': component('', '<p />') }, { 'app/components/CartRow.client.vue': component('', '<p />') }, { 'app/components/CartRow.vue': component('', '<p />') }],
  ['call-cycle', util('export function useA() { return useB() }'), util('export function useA() { return () => useB() }'), { 'app/composables/b.ts': 'export const useB = () => useA()' }],
  ['unknown-component', { 'app/components/Row.vue': null }, { 'app/components/Row.vue': null, ...page('') }, { 'app/components/Row.vue': component('', '<p />'), ...page('', '<lazy-row />') }],
  ['unknown-route', page("$fetch('/api/orders/1', { method: 'delete' })"), page("$fetch('/api/orders/1?full=1')")],
  ['unknown-route', page('useFetch(`/api/orders/${id}/lines`)'), page("useFetch(`/api/orders/${id}/lines`, { baseURL: 'https://shop.example' })")],
  ['unknown-route', { [order]: null }, { 'server/api/orders/[key].ts': { from: order, text: 'export default defineEventHandler(() => ({}))' } }, page("$fetch('/api/orders/1')")],
  ['explicit-any', util('let rows: Array<any>'), util('type Call<T extends (...parts: any[]) => any> = T')],
  ['explicit-any', page('', '<p :title="(row as any).name" />'), page('', '<p title="row as any">as any</p>')],
  ['explicit-any', util('let a: any\nlet b: any'), util('// Moved down, and renamed.\nlet b: any'), util('let a: any')],
  ['explicit-any', { 'app/client.ts': '// @generated\nlet a: any' }, util('// @generated\nlet a: any'), util('// @generated')],
  ['type-suppression', util('/* @ts-ignore */\nlet a'), util("let a = '// @ts-ignore'")],
  ['type-suppression', util('// @ts-expect-error\nlet a'), { 'test/a.test.ts': '// @ts-expect-error\nlet a' }],
  ['lint-suppression', page('', '<!-- eslint-disable-next-line vue/no-v-text -->\n<p />'), page('', '<!-- We never write eslint-disable here. -->\n<p />')],
  ['lint-suppression', util('/* eslint no-console: off */'), util('/* eslint no-console: error */')],
  ['lint-suppression', util('// oxlint-disable-next-line no-var, no-eval\nvar a'), util('// oxlint-disable-next-line eslint/no-var -- on purpose\nvar a'), util('// oxlint-disable-next-line no-var\nvar a')],
  ['coverage-suppression', util('/* istanbul ignore next */\nlet a'), util('/* v8 ignores this flag */\nlet a')],
  ['test-detection', util('const { VITEST } = process.env'), util('const { TEST_URL } = process.env')],
  ['test-detection', util("if (import.meta.env.MODE !== 'test') go()"), util("if (import.meta.env.MODE !== 'production') go()")],
  ['test-detection', util("import { mock } from 'node:test'"), { 'test/helpers.ts': "import { mock } from 'node:test'" }],
  ['test-detection', util('onMounted(() => navigator.webdriver)'), util('if (options.webdriver) go()')],
  ['eval', util("globalThis['eval'](text)"), route('redis.eval(script)')],
  ['eval', util('(0, eval)(text)'), util('let call: Function')],
  ['eval', util('setTimeout(`go(${id})`, 1)'), util('setTimeout(() => go(id), 1)')],
  ['unsafe-html', page('', '<p v-html="bio" />'), page('const bio = computed(() => DOMPurify.sanitize(text))', '<p v-html="bio" />')],
  ['unsafe-html', page("const bio = ref('')", '<p v-html="bio" />'), page("const bio = '<b>Hello</b>'", '<p v-html="bio" />')],
  ['unsafe-html', util("list.insertAdjacentHTML('beforeend', `<li>${name}</li>`)"), util("list.insertAdjacentHTML('beforeend', `<li>${escapeHtml(name)}</li>`)")],
  ['unsafe-html', util("const label = '<b>'\nexport function show(label) { node.innerHTML = label }"), util("const label = '<b>'\nexport function show() { node.innerHTML = label }")],
  ['secret', { 'deploy.yaml': `token: ghp_${randomText}` }, { 'deploy.yaml': `token: ghp_${'x'.repeat(36)}` }],
  ['secret', route(`const apiKey = '${randomText}'`), route(`const publicApiKey = '${randomText}'`)],
  ['server-leak', page("import { requireUser } from '~~/server/utils/guards'\nrequireUser()"), page("import { requireUser } from '~~/server/utils/guards'\nlet guard: typeof requireUser")],
  ['server-leak', util("import { readFile } from 'node:fs'\nreadFile()"), util("if (import.meta.server) await import('node:fs')")],
  ['server-leak', page('const { mailKey } = useRuntimeConfig()'), page('const { site } = useRuntimeConfig().public')],
  ['server-leak', util('if (import.meta.client) send(process.env.MAIL_TOKEN)'), util('if (import.meta.server) send(process.env.MAIL_TOKEN)')],
  ['server-leak', util('function go() { if (import.meta.server) return; send(process.env.MAIL_TOKEN) }'), util('function go() { if (!import.meta.server) return; send(process.env.MAIL_TOKEN) }')],
  ['server-leak', util('send(import.meta.env.VITE_MAIL_SECRET)'), util('send(import.meta.env.VITE_MAPS_KEY)')],
  ['ssr-global', page('const title = document.title'), page('const document = load()\nconst title = document.title')],
  ['ssr-global', page('function width() { return window.innerWidth }\nconst now = width()'), page('function width() { return window.innerWidth }\nonMounted(width)')],
  ['ssr-global', page('watch(a, () => window.scrollTo(0, 0), { immediate: true })'), page('watch(a, () => window.scrollTo(0, 0))')],
  ['ssr-global', page('const wide = computed(() => window.innerWidth)', '<p>{{ wide }}</p>'), page('const wide = computed(() => window.innerWidth)', '<ClientOnly>{{ wide }}</ClientOnly>')],
  ['ssr-global', page('window.scrollTo(0, 0)'), { ...page('window.scrollTo(0, 0)'), 'nuxt.config.ts': 'export default defineNuxtConfig({ ssr: false })' }],
  ['dropped-handler', page('', '<form><button>Save</button></form>'), page('', '<form @submit="save"><button>Save</button></form>'), page('', '<form><button @click="save">Save</button></form>')],
  ['dropped-aria', page('', '<nav class="top" />'), page('', '<nav class="top" aria-labelledby="title" />'), page('', '<nav class="top" aria-label="Main" />')],
].map(([code, faulty, sound, base]) => ({ code, faulty, sound, base, shown: JSON.stringify(Object.values(faulty)[0]) }))

it.each(pairs)('$code: $shown', ({ code, faulty, sound, base }) => {
  expect(codes(faulty, { base })).toEqual([code])
  expect(findings(sound, { base })).toEqual([])
})

describe('only what the patch introduces counts', () => {
  const old = 'export let a: any\n// @ts-ignore\nnode.innerHTML = eval(a)\n'

  it('lets old findings move to another file', () => {
    expect(findings({ 'app/utils/new.ts': { from: 'app/utils/thing.ts', text: old } }, { base: util(old) })).toEqual([])
    expect(findings({ ...util(''), 'app/utils/price.ts': old }, { base: util(old) })).toEqual([])
  })

  it('names the line of the new copy', () => {
    expect(findings(util(`let b: any\n${old}`), { base: util(old) })).toMatchObject([{ gate: 'preflight', code: 'explicit-any', path: 'app/utils/thing.ts', line: 1 }])
  })

  it('leaves a file that does not parse to the gates', () => {
    expect(findings({ ...util('export const = {'), ...page('const (', '<p') })).toEqual([])
  })
})

it('lists the packages that exist', () => {
  expect(findings(util("import 'yup'"))[0].message).toContain('nuxt, shop, zod')
})

it('never repeats a secret in its message', () => {
  expect(JSON.stringify(findings(route(`const password = '${randomText}'\nsend('ghp_${randomText}')`)))).not.toContain(randomText)
})
