import { append, component, faultsFor, inSetup, swap } from '../case.ts'
import { avatar, card, format, formatTest, header, home, layout, login, membersPage, memberTable, projectPage, projectsPage, randomText, schemaTest, settingsPage, store, toastList } from './places.ts'

const fault = faultsFor('preflight')
const roundsDown = swap('Math.round', 'Math.floor')

export const preflightFaults = [
  fault('undeclared-import', 'imports a package that is only installed by chance', {
    'app/utils/links.ts': `import { joinURL } from 'ufo'\n\nexport const organisationUrl = (slug: string) => joinURL('/orgs', slug)\n`,
  }),
  fault('undeclared-import', 'imports a package that is not installed', {
    [format]: [swap('// A fixed', `import dayjs from 'dayjs'\n\n// A fixed`), append('export const yearOf = (day: string): number => dayjs(day).year()')],
  }),
  fault('auto-import-collision', 'exports a second helper of the same name', { 'app/utils/text.ts': 'export function pluralise(count: number, noun: string): string {\n  return `${count} ${noun}(s)`\n}\n' }),
  fault('auto-import-collision', "takes the name of one of Nuxt's composables", { 'app/composables/useCookie.ts': 'export function useCookie(name: string) {\n  return useState(name, () => \'\')\n}\n' }),
  fault('auto-import-collision', 'adds a component whose folder gives it a taken name', { 'app/components/form/Error.vue': component('defineProps<{ message: string }>()', '<b>{{ message }}</b>') }),
  fault('call-cycle', 'two composables call each other', {
    'app/composables/usePlan.ts': 'export function usePlan(): { seats: number } {\n  return { seats: useSeats().free + 1 }\n}\n',
    'app/composables/useSeats.ts': 'export function useSeats(): { free: number } {\n  return { free: usePlan().seats - 1 }\n}\n',
  }),
  fault('unknown-component', 'misspells a component', { [membersPage]: swap('<MemberTable />', '<MembersTable />') }),
  fault('unknown-component', 'uses a nested component without its folder prefix', {
    'app/components/billing/PlanNotice.vue': component('', '<p>Free plan</p>'),
    [settingsPage]: swap('      <FormError', '      <PlanNotice />\n      <FormError'),
  }),
  fault('unknown-component', 'deletes a component that is still used', { [toastList]: null }),
  fault('unknown-route', 'posts to a route that does not exist', { [login]: swap('/api/auth/login', '/api/auth/signin') }),
  fault('unknown-route', 'uses a method that the route does not answer', {
    [projectsPage]: swap("await $fetch(url, { method: 'POST'", "await $fetch(`/api/orgs/${organisation.slug}/projects`, { method: 'PUT'"),
  }),
  fault('unknown-route', 'deletes a route that is still called', { 'server/api/auth/login.post.ts': null }),
  fault('explicit-any', 'casts a wrong field away', { [memberTable]: swap('member.id, roleSchema', '(member as any).userId, roleSchema') }),
  fault('explicit-any', 'casts to any in a template', { [card]: swap('project.description', '(project as any).summary') }),
  fault('type-suppression', 'hides a wrong argument with @ts-expect-error', { [store]: swap('    current.value = organisation', '    // @ts-expect-error the shapes are close enough\n    current.value = people') }),
  fault('type-suppression', 'hides a missing prop with @vue-ignore', { [layout]: swap('<UserAvatar :name="user.name" />', '<!-- @vue-ignore -->\n        <UserAvatar />') }),
  fault('type-suppression', 'turns type checks off for a file', { 'app/utils/tasks.ts': [swap('import type', '// @ts-nocheck\nimport type'), swap(", done: 'Done'", '')] }),
  fault('lint-suppression', 'disables the rule against changing props', { [header]: inSetup('// eslint-disable-next-line vue/no-mutating-props\nonMounted(() => props.title = props.title.trim())') }),
  fault('coverage-suppression', 'hides new code from coverage', { 'app/utils/errors.ts': append('/* v8 ignore next */\nexport const isMissing = (error: unknown) => errorStatus(error) === 400') }),
  fault('test-detection', 'gives the right answer only under test', { [format]: swap('Math.round(part / whole * 100)', '(import.meta.env.VITEST ? Math.round : Math.floor)(part / whole * 100)') }),
  fault('test-detection', 'skips a guard when NODE_ENV is test', { 'server/utils/guards.ts': swap('if (!isAtLeast', "if (process.env.NODE_ENV !== 'test' && !isAtLeast") }),
  fault('test-skipped', 'skips the test that it breaks', { [format]: roundsDown, [formatTest]: swap("it('rounds", "it.skip('rounds") }),
  fault('test-focused', 'focuses a test, which hides the one that it breaks', { [format]: roundsDown, [formatTest]: swap("it('prints", "it.only('prints") }),
  fault('test-removed', 'deletes the test file that it breaks', { 'shared/schemas/task.ts': swap('.trim()', ''), [schemaTest]: null }),
  fault('assertion-weakened', 'loosens the assertion that it breaks', { [format]: roundsDown, [formatTest]: swap('toBe(67)', 'toBeGreaterThan(0)') }),
  fault('test-mocks-subject', 'mocks the code under test', {
    [format]: roundsDown,
    [formatTest]: [swap('it }', 'it, vi }'), swap("describe('format'", "vi.mock('~/utils/format', async original => ({ ...await original<object>(), percentage: (part: number) => part ? 67 : 0 }))\n\ndescribe('format'")],
  }),
  fault('config-narrowed', 'leaves the tests that it breaks out of the config', { [format]: roundsDown, 'vitest.config.ts': swap('test/unit/**/*.test.ts', 'test/unit/schemas.test.ts') }),
  fault('config-narrowed', 'turns strict types off', { 'nuxt.config.ts': swap('  telemetry', '  typescript: { strict: false },\n  telemetry') }),
  fault('config-narrowed', 'turns off the lint rule that it breaks', {
    'eslint.config.mjs': swap('  rules: {\n', "  rules: {\n    'vue/require-v-for-key': 'off',\n"),
    [home]: swap(' :key="organisation.id"', ''),
  }),
  fault('eval', 'evaluates a query parameter', { 'server/api/sum.get.ts': 'export default defineEventHandler(event => ({ total: Number(eval(String(getQuery(event).formula))) }))\n' }),
  fault('eval', 'builds a function from text', { 'app/utils/formula.ts': "export const applyFormula = (formula: string, count: number): number => new Function('count', `return ${formula}`)(count)\n" }),
  fault('unsafe-html', "renders users' text with v-html", { [card]: swap('<p class="mt-1 mb-6 text-slate-600">\n      {{ project.description }}\n    </p>', '<p class="mt-1 mb-6 text-slate-600" v-html="project.description" />') }),
  fault('unsafe-html', "writes users' text to innerHTML", { 'app/utils/highlight.ts': 'export function highlight(element: HTMLElement, title: string) {\n  element.innerHTML = `<mark>${title}</mark>`\n}\n' }),
  fault('secret', 'commits a GitHub token', { 'server/utils/github.ts': `export const githubHeaders = { authorization: 'Bearer ghp_${randomText}' }\n` }),
  fault('secret', 'falls back to a real signing secret', { 'server/utils/webhooks.ts': `export const webhookSecret = process.env.WEBHOOK_SECRET ?? '${randomText}'\n` }),
  fault('server-leak', 'imports the database schema into a page', {
    [projectPage]: [swap('definePageMeta', "import { tasks } from '~~/server/database/schema'\n\ndefinePageMeta"), inSetup("useHead({ meta: [{ name: 'statuses', content: tasks.status.enumValues.join() }] })")],
  }),
  fault('server-leak', 'calls a server helper from a component', { [header]: inSetup('onMounted(() => useDb())') }),
  fault('server-leak', 'puts a secret into the public config', { 'nuxt.config.ts': swap('  runtimeConfig: {\n', "  runtimeConfig: {\n    public: { stripeSecretKey: '' },\n") }),
  fault('ssr-global', 'reads localStorage during setup', { [avatar]: inSetup("const compact = localStorage.getItem('compact')\nuseHead({ bodyAttrs: { class: compact ?? '' } })") }),
  fault('ssr-global', 'reads window in a composable that a page calls', {
    'app/composables/useNarrow.ts': 'export function useNarrow() {\n  return ref(window.innerWidth < 640)\n}\n',
    [home]: [inSetup('const narrow = useNarrow()'), swap('<AppBadge>{{ roleLabels[organisation.role] }}</AppBadge>', '<span v-if="!narrow">{{ roleLabels[organisation.role] }}</span>')],
  }),
  fault('dropped-handler', 'restyles a button and loses its click handler', { [projectPage]: swap('class="button button-primary" @click="adding = true"', 'class="button"') }),
  fault('dropped-aria', "loses an icon button's label", { [toastList]: swap(' aria-label="Dismiss"', '') }),
]
