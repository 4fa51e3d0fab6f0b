import { append, component, inSetup, sound, swap } from '../case.ts'
import { api, avatar, badge, card, format, formatTest, header, home, layout, login, membersPage, memberTable, projectPage, projectsPage, randomText, schemaTest, settingsPage, store, toastList } from './places.ts'

export const soundChanges = [
  sound('imports a package that Nuxt brings, and one of Node', {
    'server/utils/request-id.ts': "import { randomUUID } from 'node:crypto'\nimport type { H3Event } from 'h3'\n\nexport const requestId = (event: H3Event) => getHeader(event, 'x-request-id') ?? randomUUID()\n",
  }),
  sound('names forbidden things in strings and comments', {
    'app/utils/advice.ts': "// Never use eval, any or @ts-ignore, and never import 'dayjs'.\nexport const advice = ['eval(code)', 'as any', '// eslint-disable', 'it.only(', 'window.alert(1)', 'v-html']\n",
  }),
  sound("gives a server helper the name of one of the app's", { 'server/utils/text.ts': 'export const initials = (name: string): string => name.slice(0, 2)\n' }),
  sound('moves a helper to another file', {
    [format]: (text) => text.replace(/export function pluralise[^]*?\n}\n\n/, ''),
    'app/utils/plural.ts': "export function pluralise(count: number, noun: string): string {\n  return `${count} ${noun}${count === 1 ? '' : 's'}`\n}\n",
  }),
  sound('two helpers recurse into each other, with a way out', {
    'app/utils/even.ts': 'export function isEven(count: number): boolean {\n  return count === 0 || isOdd(count - 1)\n}\n',
    'app/utils/odd.ts': 'export function isOdd(count: number): boolean {\n  if (count === 0) return false\n  return isEven(count - 1)\n}\n',
  }),
  sound('uses a nested component by its full name', {
    'app/components/billing/PlanNotice.vue': component('', '<p>Free plan</p>'),
    [settingsPage]: swap('      <FormError', '      <BillingPlanNotice />\n      <FormError'),
  }),
  sound("uses a lazy component, and one of Nuxt's own", { [membersPage]: swap('<MemberTable />', '<LazyMemberTable />\n    <NuxtLoadingIndicator />') }),
  sound('renames a component and its use', {
    [toastList]: null,
    'app/components/ToastStack.vue': component('const { toasts } = useToasts()', '<div>\n  <p v-for="toast in toasts" :key="toast.message" role="status">\n    {{ toast.message }}\n  </p>\n</div>'),
    'app/app.vue': swap('ToastList', 'ToastStack'),
  }),
  sound('adds a route and fetches it', { 'server/api/version.get.ts': 'export default defineEventHandler(() => ({ version: 1 }))\n', [login]: inSetup("await useFetch('/api/version')") }),
  sound('fetches a route that a module provides', { [home]: inSetup("onMounted(() => $fetch('/api/_auth/session'))") }),
  sound('fetches a dynamic route, with a query', { [projectsPage]: inSetup('await useFetch(`/api/orgs/${organisation.slug}/members?sort=name`)') }),
  sound('narrows unknown, and has a method named any', {
    'app/utils/first.ts': "export async function firstText(requests: Promise<unknown>[]): Promise<string> {\n  const any = await Promise.any(requests)\n  return typeof any === 'string' ? any : ''\n}\n",
  }),
  sound('a test states that a wrong call does not compile', {
    'test/nuxt/percentage.test.ts': "import { expect, it } from 'vitest'\n\nit('needs a whole', () => {\n  // @ts-expect-error the whole is missing\n  expect(percentage(1)).toBeNaN()\n})\n",
  }),
  sound('asks whether this is production', { 'server/utils/log-level.ts': "export const logLevel = process.env.NODE_ENV === 'production' ? 'warn' : 'debug'\n" }),
  sound('has methods named skip, only and eval', {
    'app/utils/cursor.ts': 'const cursor = {\n  skip: (count: number) => count + 1,\n  only: (count: number) => count,\n  eval: (count: number) => count * 2,\n}\n\nexport const advance = (count: number) => cursor.eval(cursor.only(cursor.skip(count)))\n',
  }),
  sound('makes an assertion stronger', { 'test/nuxt/TaskTable.test.ts': swap('toHaveLength(8)', 'toEqual(tasks.slice(0, 8).map(task => task.title))') }),
  sound('changes a message, and the test that expects it', { [memberTable]: swap('Changed the role of', 'Saved the role of'), 'test/nuxt/MemberTable.test.ts': swap('Changed the role of', 'Saved the role of') }),
  sound('moves a test to another file', {
    [formatTest]: [swap('formatDay, ', ''), (text) => text.replace(/ {2}it\('prints[^]*?\n {2}}\)\n\n/, '')],
    'test/unit/day.test.ts':
      "import { describe, expect, it } from 'vitest'\nimport { formatDay } from '~/utils/format'\n\ndescribe('format', () => {\n  it('prints a calendar day', () => {\n    expect(formatDay('2027-03-01')).toBe('Mar 1, 2027')\n  })\n})\n",
  }),
  sound('adds a row to a table of tests', { [schemaTest]: swap("[{ title: '  ' }, ", "[{ title: '  ' }, { title: 'Ship it', assigneeId: -1 }, ") }),
  sound('a test mocks what its subject depends on', {
    'test/nuxt/useSubmit.test.ts':
      "import { mockNuxtImport } from '@nuxt/test-utils/runtime'\nimport { expect, it } from 'vitest'\n\nmockNuxtImport('errorMessage', () => () => 'Refused')\n\nit('keeps a failure as a message', async () => {\n  const { submit, error } = useSubmit(() => Promise.reject(new Error('No')))\n  await submit()\n  expect(error.value).toBe('Refused')\n})\n",
  }),
  sound('turns a lint rule on', { 'eslint.config.mjs': swap('  rules: {\n', "  rules: {\n    'no-eval': 'error',\n") }),
  sound('widens the tests that run', { 'vitest.config.ts': swap('test/unit/**/*.test.ts', 'test/unit/**/*.{test,spec}.ts') }),
  sound('writes fixed markup, and text as text', {
    'app/utils/mark.ts': "export function mark(element: HTMLElement, title: string) {\n  element.innerHTML = '<mark></mark>'\n  element.firstElementChild!.textContent = title\n}\n",
  }),
  sound('commits a checksum and a placeholder key', { 'server/utils/assets.ts': `export const logoChecksum = '${randomText}'\nexport const sampleApiKey = 'sk_test_${'x'.repeat(24)}'\n` }),
  sound('keeps a secret in the private config, beside a publishable key', {
    'nuxt.config.ts': swap('  runtimeConfig: {\n', "  runtimeConfig: {\n    stripeSecretKey: '',\n    public: { stripePublishableKey: '' },\n"),
    'server/api/billing.get.ts': "export default defineEventHandler(() => ({ enabled: useRuntimeConfig().stripeSecretKey !== '' }))\n",
  }),
  sound('imports only a type from the server', {
    'app/utils/rows.ts': "import type { tasks } from '~~/server/database/schema'\n\nexport const titleOf = (row: typeof tasks.$inferSelect): string => row.title\n",
  }),
  sound('reads localStorage once mounted', { [avatar]: inSetup("onMounted(() => document.body.classList.toggle('compact', localStorage.getItem('compact') === 'yes'))") }),
  sound('reads window behind import.meta.client', { [projectPage]: inSetup('\nif (import.meta.client) window.scrollTo(0, 0)') }),
  sound('reads window in a browser-only plugin', { 'app/plugins/width.client.ts': 'export default defineNuxtPlugin(() => {\n  document.body.dataset.width = String(window.innerWidth)\n})\n' }),
  sound('reads window in a component inside ClientOnly', {
    'app/components/ScreenWidth.vue': component('const width = window.innerWidth', '<span>{{ width }}</span>'),
    [header]: swap('    <slot />', '    <ClientOnly><ScreenWidth /></ClientOnly>\n    <slot />'),
  }),
  sound('moves a click handler into a function', { [projectPage]: [inSetup('\nfunction startAdding() {\n  adding.value = true\n}'), swap('"adding = true"', '"startAdding"')] }),
  sound("replaces an icon button's label with visible text", { [toastList]: [swap(' aria-label="Dismiss"', ''), swap('×', 'Dismiss')] }),
  sound('renames a field in a store and its users', { [store]: (text) => text.replaceAll('rename', 'setName'), [settingsPage]: swap('.rename(', '.setName(') }),
  sound('adds an optional prop', { [badge]: [swap('tones }', 'tones, hint?: string }'), swap("'grey' }", "'grey', hint = '' }"), swap('"tones[tone]"', '"tones[tone]" :title="hint"')] }),
  sound('rewrites a tested helper with the same results', { 'shared/utils/roles.ts': swap('rank[role] >= rank[minimum]', 'rank[role] - rank[minimum] > -1') }),
  sound('prints a random number that the server hands over', { [card]: [inSetup("const code = useState('code', () => Math.random())"), swap('{{ project.name }}', '{{ project.name }} {{ code }}')] }),
  sound('prints the time once mounted', { [layout]: [inSetup('\nconst now = ref(0)\nonMounted(() => now.value = Date.now())'), swap('        Teamspace\n', '        Teamspace {{ now }}\n')] }),
  sound('marks a mismatch as intended', { [membersPage]: swap('<MemberTable />', '<MemberTable />\n    <time data-allow-mismatch="text">{{ Date.now() }}</time>') }),
  sound('adds a page that redirects', { 'app/pages/start.vue': component("definePageMeta({ redirect: '/' })", '<p>Moved</p>') }),
  sound('adds a route that refuses a request without input', {
    [`${api}/search.get.ts`]: "export default defineEventHandler(async (event) => {\n  await requireMember(event)\n  const { text } = getQuery(event)\n  if (!text) throw createError({ status: 400, message: 'Give a text' })\n  return { text }\n})\n",
  }),
  sound('sorts the answer of an API route in another way', { [`${api}/projects/index.get.ts`]: swap('orderBy(projects.id)', 'orderBy(projects.name)') }),
  sound('adds a style', { 'app/assets/css/main.css': append('.notice {\n  @apply bg-amber-50;\n}') }),
]
